import * as z from "zod";
import { keptObservable } from "../state/observable.ts";

/** Not a cookie, which the browser would also send to every other port of this machine. */
export const token = keptObservable("token", z.string(), "");

/** Takes the token out of the address, so that it shows in no bookmark and on no shared screen. */
export function adoptToken(): void {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return;
  token.set(given);
  history.replaceState(null, "", location.pathname + location.hash);
}
