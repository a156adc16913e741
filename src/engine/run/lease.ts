import { refuse } from "../../text/errors.ts";
import { say, type Words } from "../../text/messages/index.ts";
import type { SessionLog } from "./session-log.ts";

const LEASE_MS = 30_000;
const RENEW_MS = 5000;

export interface Lease {
  /** Asks the store. A lease that another holder has taken meanwhile stays lost, even once that one has released it. */
  isHeld(): Promise<boolean>;
  release(): Promise<void>;
}

/** Takes a lease, if it is free, and keeps renewing it until it is released. */
export async function takeLease({ store, now }: SessionLog, name: string, holder: string): Promise<Lease | undefined> {
  if (!(await store.lease(name, holder, LEASE_MS))) return undefined;
  let renewed = now();
  const renew = async (): Promise<void> => {
    renewed = now();
    // A renewal that fails leaves the lease as it was, and `isHeld` tells whether it has run out.
    await store.renew(name, holder, LEASE_MS).catch(() => {});
  };
  const timer = setInterval(renew, RENEW_MS);
  let retries: ReturnType<typeof setTimeout> | undefined;
  const release = async (): Promise<void> => {
    clearInterval(timer);
    clearTimeout(retries);
    // A full disk refuses this, and the lease may last as long as this process does.
    await store.release(name, holder).catch(() => {
      retries = setTimeout(release, RENEW_MS).unref();
    });
  };
  return {
    async isHeld(): Promise<boolean> {
      // Timers stand still while a machine sleeps, and the clock does not.
      if (now() - renewed > RENEW_MS) await renew();
      return (await store.holder(name)) === holder;
    },
    release,
  };
}

/** Refuses where a lease's holder is alive but has stopped renewing it, since waiting for that run would not end. */
export async function refuseIfSuspended({ store }: SessionLog, name: string, what: Words): Promise<void> {
  const pid = await store.stalledHolder(name);
  if (pid === undefined) return;
  refuse(say("process_suspended", { what, pid: String(pid) }));
}
