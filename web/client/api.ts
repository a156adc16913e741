import type { Slash } from "../../src/present/slash-commands.ts";
import type { Attachment, Command } from "../../src/session/commands.ts";
import type { Effort } from "../../src/session/effort.ts";
import type { Rule } from "../../src/session/events.ts";
import type { SessionSummary } from "../../src/session/summary.ts";
import { delay, RequestError, type RequestOptions, request } from "./request.ts";

const RESEND_DELAYS_MS = [200, 600, 1200];

export interface Project {
  /** Its folder. */
  project?: string;
  /** The task that the tour suggests. */
  task?: string;
  models: { current: string; effort?: Effort; available: string[]; ready: boolean };
}

/** The server's routes for one project: the user's, or the tour's. */
export class Api {
  constructor(readonly base: string) {}

  project(): Promise<Project> {
    return this.#json("/project");
  }

  paths(query: string): Promise<string[]> {
    return this.#json(`/paths?${new URLSearchParams({ q: query })}`);
  }

  commands(): Promise<Slash[]> {
    return this.#json("/commands");
  }

  sessions(): Promise<SessionSummary[]> {
    return this.#json("/sessions");
  }

  createSession(): Promise<{ id: string }> {
    return this.#json("/sessions", post({}));
  }

  fork(session: string, revision: number): Promise<{ id: string; revision: number }> {
    return this.#json("/sessions", post({ fork: { session, revision } }));
  }

  /** A file of the project goes on in its own session. Any other gets a new one, even where one has had the same plan. */
  importPlan(file: Blob, path?: string): Promise<{ id: string; changed: string[]; warnings: string[] }> {
    const query = new URLSearchParams(path === undefined ? { new: "true" } : { path });
    return this.#json(`/sessions?${query}`, {
      method: "POST",
      body: file,
      headers: { "Content-Type": "text/markdown" },
    });
  }

  async deleteSession(id: string): Promise<void> {
    await this.#request(sessionPath(id), { method: "DELETE" });
  }

  /**
   * Returns the `seq` up to which events must be read to see the command's effect. An idempotency key makes it safe to
   * send again when no answer came.
   */
  async send(id: string, command: Command): Promise<{ seq: number }> {
    const options = post(command, { "Idempotency-Key": crypto.randomUUID() });
    for (let tries = 0; ; tries++) {
      try {
        return await this.#json(`${sessionPath(id)}/commands`, options);
      } catch (error) {
        const wait = RESEND_DELAYS_MS[tries];
        if (wait === undefined || (error instanceof RequestError && error.status)) throw error;
        await delay(wait);
      }
    }
  }

  events(id: string, after: number, follow: boolean, signal: AbortSignal): Promise<Response> {
    return this.#request(`${sessionPath(id)}/events?after=${after}&follow=${follow}`, { signal });
  }

  attachment(id: string, seq: number, index: number): Promise<Attachment> {
    return this.#json(`${sessionPath(id)}/attachment?seq=${seq}&index=${index}`);
  }

  async diff(id: string, step?: string): Promise<string> {
    const query = new URLSearchParams(step === undefined ? {} : { step });
    return (await this.#request(`${sessionPath(id)}/diff?${query}`)).text();
  }

  async exportPlan(id: string): Promise<Blob> {
    return (await this.#request(`${sessionPath(id)}/plan`)).blob();
  }

  rules(): Promise<Rule[]> {
    return this.#json("/rules");
  }

  addRule(rule: Omit<Rule, "id">): Promise<Rule> {
    return this.#json("/rules", post(rule));
  }

  async removeRule(id: string): Promise<void> {
    await this.#request(`/rules/${encodeURIComponent(id)}`, { method: "DELETE" });
  }

  #request(path: string, options?: RequestOptions): Promise<Response> {
    return request(this.base + path, options);
  }

  async #json<T>(path: string, options?: RequestOptions): Promise<T> {
    return (await this.#request(path, options)).json();
  }
}

export const ownApi = new Api("/api");
export const tourApi = new Api("/api/tour");

export async function startTour(): Promise<void> {
  await request(tourApi.base, { method: "POST" });
}

function sessionPath(id: string): string {
  return `/sessions/${encodeURIComponent(id)}`;
}

export function post(body: unknown, headers?: Record<string, string>): RequestOptions {
  return { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } };
}
