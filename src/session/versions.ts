import type { SessionState } from "./state.ts";

/** Each file that the session has changed in the project, with the version that it last left there. */
export function latestVersions({ work }: SessionState): Map<string, string | null> {
  const changes = [...work.values()].flatMap(({ changes, inCopy }) => (inCopy ? [] : changes));
  return new Map(changes.map(({ path, after }) => [path, after]));
}
