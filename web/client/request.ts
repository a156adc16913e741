import type { PlanChange } from "../../src/plan/plan.ts";
import { host } from "../host/host.ts";
import { relayedFetch } from "../host/relay.ts";
import { t } from "../i18n/index.ts";
import { told } from "../i18n/told.ts";
import { observable } from "../state/observable.ts";
import { token } from "./token.ts";

/** What the last request showed: that the server answers, is out of reach, or refuses the token. */
export const connection = observable<"online" | "offline" | "locked">("online");

/** A request that failed. With no `status`, no answer came, so it may or may not have arrived. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly changes?: PlanChange[],
  ) {
    super(message);
  }
}

export interface RequestOptions extends Pick<RequestInit, "method" | "body" | "signal"> {
  headers?: Record<string, string>;
}

export async function request(path: string, options: RequestOptions = {}): Promise<Response> {
  const headers = { ...options.headers, Authorization: `Bearer ${encodeURIComponent(token.get())}` };
  const response = await (host ? relayedFetch : fetch)(path, { ...options, headers }).catch((error: unknown) => {
    if (options.signal?.aborted) throw error;
    connection.set("offline");
    throw new RequestError(host ? t.editor.stopped : t.connection.unreachable);
  });
  connection.set(response.status === 401 ? "locked" : "online");
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new RequestError(
    error?.message ? told(error, "message") : response.statusText,
    response.status,
    error?.changes,
  );
}

export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
