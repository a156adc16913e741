import type { Lease } from "../run/lease.ts";
import type { Store } from "../store-port.ts";

const RENEWALS_IN_A_LEASE = 4;
/** The share of a lease for which a renewal is relied on. The rest allows for clocks that run at different speeds. */
const RELIED_ON = 0.75;

/** Both clocks: one stands still while the machine sleeps, and the other can be set back. */
export function stopwatch(): () => number {
  const [wall, steady] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - steady);
}

/**
 * Keeps a worker's lease, which nobody can take before it expires. So `isHeld` needs no query soon after a renewal was
 * sent, and otherwise, as after a freeze, it renews first. `sinceSent` times the request that took the lease.
 * Releasing it only stops the renewals.
 */
export function keepLease(
  store: Store,
  { name, holder, leaseMs }: { name: string; holder: string; leaseMs: number },
  sinceSent: () => number,
): Lease {
  let age = sinceSent;
  let held = true;
  let renewing: Promise<void> | undefined;
  async function renewNow(): Promise<void> {
    const sent = stopwatch();
    held &&= await store.renew(name, holder, leaseMs);
    age = sent;
  }
  function renew(): Promise<void> {
    renewing ??= renewNow().finally(() => (renewing = undefined));
    return renewing;
  }
  // A renewal that fails leaves the lease as it was, and `isHeld` tries again before it answers.
  const timer = setInterval(() => renew().catch(() => {}), leaseMs / RENEWALS_IN_A_LEASE);
  return {
    async isHeld(): Promise<boolean> {
      while (held && age() > leaseMs * RELIED_ON) await renew();
      return held;
    },
    release: async () => clearInterval(timer),
  };
}
