import { entriesOf, textOf } from "../paths.ts";

const CLOSE_ON_EXEC = 0o2000000;

let closing: string | undefined;

/**
 * Bash that closes the descriptors which Waymark was started with and would pass on. One that leads to a file or a
 * socket would be a way through the sandbox's walls. Usually there are none, and this is empty.
 */
export function closeInherited(): string {
  closing ??= entriesOf("/proc/self/fdinfo")
    .filter(({ name }) => Number(name) > 2 && isPassedOn(name))
    .map(({ name }) => `exec ${name}>&-; `)
    .join("");
  return closing;
}

function isPassedOn(descriptor: string): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(textOf(`/proc/self/fdinfo/${descriptor}`))?.[1];
  return flags !== undefined && (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
}
