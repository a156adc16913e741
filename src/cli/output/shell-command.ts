import type { Flags } from "../flags.ts";

/** Flags that apply to the rest of the work, and so are repeated in the suggested next command. */
const LASTING = [
  "cwd",
  "model",
  "planModel",
  "baseUrl",
  "wire",
  "context",
  "only",
  "never",
  "neverRun",
  "allow",
  "yes",
  "maxMoves",
  "maxTokens",
  "maxMinutes",
  "until",
  "parallel",
  "out",
  "session",
] as const satisfies (keyof Flags)[];

/** A command that can be pasted into a shell. */
export function shellCommand(words: string[], flags: Flags): string {
  const given = LASTING.flatMap((key) => {
    const flag = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return [flags[key] ?? []].flat().flatMap((value) => (value === true ? [flag] : [flag, String(value)]));
  });
  return ["waymark", ...words, ...given, ...(flags.proof === false ? ["--no-proof"] : [])].map(quote).join(" ");
}

export function quote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
