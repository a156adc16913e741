import { entriesOf, textOf } from "../../paths.ts";

const CLOSE_ON_EXEC = 0o2000000;

let closing: string | undefined;

/**
 * Bash code that closes the file descriptors which Waymark inherited and would pass on. An open file or socket would
 * let a command bypass the sandbox. Usually there are none, and this is empty.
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
