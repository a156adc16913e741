import { DiskFullError, messageOf, WaymarkError } from "../../text/errors.ts";
import type { Address } from "./address.ts";

/** SQLSTATEs: a broken connection, a deadlock, no connection or memory to spare, a shutdown or a start, a standby. */
const PASSING = /^(?:08...|40001|40P01|53200|53300|55P03|57P0[1235]|25006)$/;

const SIGN_IN_ADVICE = "check the user and the password in the store's URL";
/** By SQLSTATE. */
const ADVICE: [sign: RegExp, advice: string][] = [
  [/^28/, SIGN_IN_ADVICE],
  [/^3D000$/, "create the database, or correct its name in the store's URL"],
  [/^42501$/, "grant this user CREATE on the database, or have it own the store's schemas"],
  [/^42P07$/, "name an empty schema with ?schema= in the store's URL"],
  [/^/, "see the server's log"],
];
/** For the driver's own errors, by their words. */
const DRIVER_ADVICE: typeof ADVICE = [
  [/password|SASL/, SIGN_IN_ADVICE],
  [/URI malformed/, "write any % in the store's URL as %25"],
  [/SSL|TLS|certificate|ENOENT/, "check sslmode and the certificates in the store's URL"],
  [/^/, "check the host and the port in the store's URL, and that the server is running"],
];

/** The SQLSTATE of an error that the server sent. */
function stateOf(error: unknown): string | undefined {
  return error instanceof Error && "severity" in error && "code" in error ? String(error.code) : undefined;
}

/** Until the server has been reached once, silence more likely means a wrong address than a server that is down. */
export function isWorthWaitingFor(error: unknown, reachedBefore: boolean): boolean {
  if (error instanceof WaymarkError || error instanceof TypeError || error instanceof RangeError) return false;
  const state = stateOf(error);
  return state === undefined ? reachedBefore : PASSING.test(state);
}

/** One sentence. It keeps no `cause`, since the driver's errors can hold the whole URL. */
export function explain(error: unknown, { name }: Address): WaymarkError {
  if (error instanceof WaymarkError) return error;
  const state = stateOf(error);
  // A host with several addresses gives an error for each, and no message of its own.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  if (state === "53100") return new DiskFullError(`The disk of Postgres at ${name} is full: free some space.`);
  const [, whatToDo] = (state ? ADVICE : DRIVER_ADVICE).find(([sign]) => sign.test(state ?? cause)) ?? [];
  return new WaymarkError("invalid", `Postgres at ${name} cannot be used (${cause}): ${whatToDo}.`);
}
