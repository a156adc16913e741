import { createHash } from "node:crypto";

const MAX_LENGTH = 64;
const HASH_LENGTH = 8;

/** `server__tool` in the form that every provider takes. One that is too long, or taken, ends in a hash of the real names. */
export function toolName(server: string, tool: string, taken: ReadonlySet<string>): string {
  const safe = (name: string): string => name.replace(/[^\w-]/g, "_");
  const prefix = safe(server).replace(/^(?![a-z_])/i, "_");
  let name = `${prefix}__${safe(tool)}`;
  for (let salt = 0; name.length > MAX_LENGTH || taken.has(name); salt++) {
    const hash = createHash("sha256").update(`${server}\0${tool}\0${salt}`).digest("hex").slice(0, HASH_LENGTH);
    name = `${`${prefix.slice(0, 20)}__${safe(tool)}`.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash}`;
  }
  return name;
}
