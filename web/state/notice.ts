import type { PlanChange } from "../../src/plan/plan.ts";
import { RequestError } from "../client/request.ts";
import { t } from "../i18n/index.ts";
import { toldError } from "../i18n/told.ts";
import { observable } from "./observable.ts";

export interface Notice {
  level: "error" | "warning";
  text: string;
  /** What changed since the revision that the user saw. */
  changes?: PlanChange[];
}

/** What went wrong with the user's last action. It stays until they dismiss it or act again. */
export const notice = observable<Notice | undefined>(undefined);

/** Runs what the user asked for and shows why it failed, if it does. Gives whether it succeeded. */
export async function act(action: () => unknown): Promise<boolean> {
  notice.set(undefined);
  try {
    await action();
    return true;
  } catch (error) {
    const changes = error instanceof RequestError ? error.changes : undefined;
    notice.set({ level: "error", text: changes ? t.plan.stale : toldError(error), changes });
    return false;
  }
}
