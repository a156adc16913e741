import { refuse } from "../../text/errors.ts";
import { Fence } from "./fence.ts";
import type { RunHost } from "./host.ts";
import { type Lease, takeLease } from "./lease.ts";
import type { SessionLog } from "./session-log.ts";

const LOST =
  "This process was suspended or cut off for too long, and another run took the project. It has changed nothing since. Look at what the other run did, then resume.";

/**
 * Takes the project, for a run or an undo, and makes holding it a condition of the fence. A suspended process keeps the
 * project for as long as it is known to be alive, because the commands that it started go on running.
 */
export async function lockProject(log: SessionLog, host: RunHost, fence: Fence): Promise<Lease | undefined> {
  if (host.project === undefined) return undefined;
  const name = `project ${host.project}`;
  const lease = await takeLease(log, name, `${log.id} ${host.newId()}`, { whileAlive: true });
  if (!lease) refuse(await whoHas(log, name));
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

async function whoHas({ store }: SessionLog, name: string): Promise<string> {
  const [session] = (await store.holder(name))?.split(" ") ?? [];
  const pid = await store.stalledHolder(name);
  return pid === undefined
    ? `Another run (session ${session}) is changing this project. Try again when it has ended.`
    : `Another run (session ${session}) has this project, and its process ${pid} seems to be suspended. Let it go on (fg, or kill -CONT ${pid}) or end it (kill -9 ${pid}), then try again.`;
}
