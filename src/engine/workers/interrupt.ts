import { halt } from "../../session/decide/mode.ts";
import type { NewEvent } from "../../session/log.ts";
import type { SessionLog } from "../run/session-log.ts";
import { sessionLease } from "../store-port.ts";

/** Tells the worker that has the run to end it. A run that no worker holds is ended here, since none may ever come. */
export async function interruptOnWorkers(log: SessionLog): Promise<void> {
  const { run } = log.state;
  const unheld = run !== undefined && (await log.store.holder(sessionLease(log.id))) === undefined;
  const ended: NewEvent = { type: "run_ended", outcome: "interrupted", inner: { again: false } };
  // A worker that has taken it over since has given the run another id.
  await log.commit((state) => [...halt(state, "interrupted"), ...(unheld && state.run === run ? [ended] : [])]);
}
