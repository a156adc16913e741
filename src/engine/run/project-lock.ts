import { refuse } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { Fence } from "./fence.ts";
import type { RunHost } from "./host.ts";
import { type Lease, refuseIfSuspended, takeLease } from "./lease.ts";
import type { SessionLog } from "./session-log.ts";

const LOST = say("project_lost");

/** Takes the project, for a run or an undo, and makes holding it a condition of the fence. */
export async function lockProject(log: SessionLog, host: RunHost, fence: Fence): Promise<Lease | undefined> {
  if (host.project === undefined) return undefined;
  const name = `project ${host.project}`;
  const lease = await takeLease(log, name, `${log.id} ${host.newId()}`);
  if (!lease) return refuseAsTaken(log, name);
  fence.require(async () => ((await lease.isHeld()) ? undefined : LOST));
  return lease;
}

/** Holds the project for work outside a run. `guard` throws once the work may change nothing more. */
export async function withProject<T>(
  log: SessionLog,
  host: RunHost,
  work: (guard: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const fence = new Fence();
  let lease: Lease | undefined;
  try {
    fence.require(host.watchProject());
    await fence.confirm();
    lease = await lockProject(log, host, fence);
    return await work(() => fence.confirm());
  } finally {
    fence.close();
    await lease?.release();
  }
}

async function refuseAsTaken(log: SessionLog, name: string): Promise<never> {
  const [session = ""] = (await log.store.holder(name))?.split(" ") ?? [];
  await refuseIfSuspended(log, name, say("project_held", { session }));
  refuse(say("project_busy", { session }));
}
