import { headline } from "../../../text/text.ts";
import { isHarmless, onlyReads } from "./programs.ts";
import { type Part, parseScript } from "./script.ts";
import type { Word } from "./words.ts";

/** A pattern that starts like this cannot expand to an option, whatever the files are called. */
const STARTS_AS_PATH = /^[\w./]/;

/** What keeps the command from being proved read-only; `undefined` where it is proved. */
export async function whyNotReadOnly(
  command: string,
  isPrivate: (path: string) => boolean,
): Promise<string | undefined> {
  const { parts, files, obstacle } = await parseScript(command);
  if (obstacle) return obstacle;
  const unproved = parts.find((part) => !isReadOnly(part));
  if (unproved) return `\`${headline(unproved.map(({ text }) => text).join(" "), 60)}\``;
  // Bash itself opens connections for redirections from /dev/tcp and /dev/udp.
  const named = [...parts.flatMap((part) => part.slice(1)), ...files].find(
    ({ text }) => /^\/dev\/(tcp|udp)\//.test(text) || isPrivate(text),
  );
  return named && `\`${named.text}\`, which is private`;
}

function isReadOnly([program, ...args]: Part): boolean {
  if (program?.kind !== "literal") return false;
  const texts = args.map(({ text }) => text);
  return onlyReads(program.text, texts) && args.every((arg) => expandsSafely(program.text, arg));
}

/**
 * A pattern can expand to several words. That is unsafe, even for paths, where the program's rule depends on the number
 * or the position of the arguments.
 */
function expandsSafely(program: string, { text, kind }: Word): boolean {
  if (kind === "literal" || isHarmless(program)) return true;
  return ["rg", "git", "find", "file"].includes(program) && STARTS_AS_PATH.test(text);
}
