import type { Flags } from "../flags.ts";

/** Flags that apply to the rest of the work, and so are repeated in the suggested next command. */
const LASTING = [
  "cwd",
  "model",
  "planModel",
  "fallbackModel",
  "effort",
  "planEffort",
  "baseUrl",
  "wire",
  "context",
  "guided",
  "only",
  "never",
  "neverRun",
  "allow",
  "yes",
  "commit",
  "maxMoves",
  "maxTokens",
  "maxMinutes",
  "maxCost",
  "price",
  "until",
  "skipOptional",
  "parallel",
  "out",
  "session",
] as const satisfies (keyof Flags)[];

/** A command that can be pasted into a shell. */
export function shellCommand(words: string[], flags: Flags): string {
  const given = LASTING.flatMap((key) => {
    const flag = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return [flags[key] || []].flat().flatMap((value) => (value === true ? [flag] : [flag, String(value)]));
  });
  // A header's value may be a secret.
  const headers = (flags.header ?? []).flatMap((line) => ["--header", `${line.split(":")[0]}: …`]);
  const worktree = typeof flags.worktree === "string" ? [`--worktree=${flags.worktree}`] : [];
  const turnedOff = (["guided", "proof"] as const).filter((key) => flags[key] === false).map((key) => `--no-${key}`);
  return ["waymark", ...words, ...worktree, ...given, ...headers, ...turnedOff].map(quote).join(" ");
}

/** The flags that say which project is meant, for a suggested command that needs no others. */
export function placeOf({ cwd, worktree }: Flags): Flags {
  return { cwd, worktree };
}

export function quote(word: string): string {
  return /^(--\w+=)?[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
