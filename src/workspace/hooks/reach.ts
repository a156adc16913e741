import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { HookTools } from "../../engine/hooks/port.ts";
import { isProse } from "../../plan/checks/test-files.ts";
import { follow, RUNS_PROJECT, TOOL_SETTINGS } from "../commits/hook-files.ts";
import type { Layout } from "../files/access/layout.ts";
import { isWithin, statOf } from "../shell/paths.ts";

/** What hooks write as they go, and no program runs. */
const DATA = /\.(log|jsonl?|ndjson|csv|txt)$/;
/** Programs that load a project's packages or settings unasked. */
const LOADS_SETTINGS = /\b(npx|npm|pnpm|yarn|bunx?|deno|uvx?|poetry|cargo|go|make|just|bundle|prettier|eslint|mypy)\b/;
const MAX_HASHED_BYTES = 5_000_000;

/** A hook is any program, so this errs towards naming a file. */
export function reach({ root, dir, env }: Layout, command: string, changed: string[]): ReturnType<HookTools["reach"]> {
  const spelt = command
    .replace(/\$\{?(CLAUDE_PROJECT_DIR|PWD)\b(:-[^}]*)?\}?/g, ".")
    .replaceAll(`${root}/`, "./")
    .replace(/["']/g, "");
  // The user's own scripts are read too, for what they run in the project.
  const own = [...spelt.matchAll(/(?:~|\$\{?HOME\}?)(\/\S+)/g)].map(([, path = ""]) => join(env.HOME ?? "/", path));
  const { files: followed, text } = follow(
    dir,
    [spelt],
    own.filter((path) => statOf(path)?.isFile()),
  );
  const named = [...followed]
    .filter((path) => isWithin(dir, path))
    .map((path) => relative(dir, path))
    .filter((path) => !isProse(path) && !path.startsWith(".git/") && (!DATA.test(path) || TOOL_SETTINGS.test(path)));
  const [runsProject, loadsSettings] = [RUNS_PROJECT.test(text), LOADS_SETTINGS.test(text)];
  const loaded = changed.filter(
    (path) => (runsProject && !isProse(path)) || (loadsSettings && TOOL_SETTINGS.test(path)),
  );
  const files = [...new Set([...named, ...loaded])].sort();
  const hash = createHash("sha256");
  for (const path of files) hash.update(`${path}\0${contentOf(join(dir, path))}\0`);
  return { named, files, fingerprint: hash.digest("hex") };
}

function contentOf(path: string): string {
  const entry = statOf(path);
  if (!entry?.isFile()) return "missing";
  try {
    if (entry.size <= MAX_HASHED_BYTES) return createHash("sha256").update(readFileSync(path)).digest("hex");
  } catch {
    // Its time stands for a file that cannot be read.
  }
  return `${entry.ctimeMs}`;
}
