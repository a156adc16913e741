import type { Store } from "../store-port.ts";

const LEASE_MS = 30_000;
const RENEW_MS = 5000;

export interface Lease {
  release(): Promise<void>;
}

/** Takes a lease, if it is free, and keeps renewing it until it is released. */
export async function takeLease(store: Store, name: string, holder: string): Promise<Lease | undefined> {
  if (!(await store.lease(name, holder, LEASE_MS))) return undefined;
  // If renewing or releasing fails, the lease expires. The holder finds out at its next append.
  const ignore = (): void => {};
  const timer = setInterval(() => store.lease(name, holder, LEASE_MS).catch(ignore), RENEW_MS);
  return {
    release(): Promise<void> {
      clearInterval(timer);
      return store.release(name, holder).catch(ignore);
    },
  };
}
