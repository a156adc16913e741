import { pathWords } from "../../plan/checks/command.ts";
import { isTestFile } from "../../plan/checks/test-files.ts";
import { objectIn } from "../../text/json.ts";
import { say } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import { hooksGuardReads } from "../hooks/due.ts";
import { instructionsForBrief } from "../moves/instructions.ts";
import { guidanceFor, rulesForBrief } from "../moves/rules.ts";
import type { Workspace } from "../ports.ts";
import { type RunContext, tellOnce } from "../run/context.ts";
import type { GuidedFile, GuidedStep } from "./files.ts";

/** In characters. A small model that is shown much else loses sight of the file that it is to write. */
const ROOM_FOR_RELATED = 3000;
const ROOM_FOR_RULES = 2000;
const MOST_LOOKED_UP = 12;
const RULES_CUT = say("guided_rules_cut", { count: ROOM_FOR_RULES });

/** What the model is told beside the step and its file. */
export interface Background {
  rules: string;
  related: { path: string; text: string }[];
  /** For JavaScript: how Node will load the file. */
  moduleStyle?: "esm" | "commonjs";
}

export async function backgroundOf(run: RunContext, guided: GuidedStep, file: GuidedFile): Promise<Background> {
  const [{ instructions }, stored, guidance, related, declared] = await Promise.all([
    instructionsForBrief(run, "chat", 0),
    rulesForBrief(run.log.store.rules, "chat"),
    guidanceFor(run, [file.path], new Set()),
    hooksGuardReads(run) ? [] : relatedFiles(guided, file),
    moduleStyleOf(guided.workspace, file.path),
  ]);
  const users = [guided.step.check, ...related.map(({ text }) => text)].join("\n");
  const isRequired = file.was === null && file.path.endsWith(".js") && users.includes("require(");
  const moduleStyle = declared ?? (isRequired ? "commonjs" : undefined);
  const rules = [run.instructions, instructions, stored.text, guidance.text.trim()].filter(Boolean).join("\n");
  if (rules.length > ROOM_FOR_RULES) await tellOnce(run, "warning", RULES_CUT);
  return { rules: clip(rules, ROOM_FOR_RULES), related, moduleStyle };
}

/** The step's other files, those that its words name, and for a new file the tests that its check names, as far as there is room. */
async function relatedFiles(
  { step, attempt, files, workspace }: GuidedStep,
  file: GuidedFile,
): Promise<Background["related"]> {
  const texts = new Map<string, string | null>();
  for (const other of files)
    texts.set(other.path, attempt.guided?.done.includes(other.path) && !other.deleted ? other.now : other.was);
  const folder = file.path.replace(/[^/]*$/, "");
  const named = pathWords(`${step.title} ${step.details ?? ""}`)
    .map((word) => word.replace(/\.$/, ""))
    .filter((word) => /\.[a-z]+$/i.test(word))
    .flatMap((word) => [word, folder + word]);
  // Beside a file that exists, a test tends to be copied into it.
  const tests = file.was === null ? pathWords(step.check ?? "").filter((word) => isTestFile(word)) : [];
  for (const name of [...new Set([...named, ...tests])].slice(0, MOST_LOOKED_UP)) {
    const found = await workspace.readText(name);
    if (found.kind === "text" && !found.secret && !texts.has(found.path)) texts.set(found.path, found.text);
  }
  let room = ROOM_FOR_RELATED;
  return [...texts].flatMap(([path, text]) => {
    if (path === file.path || !text?.trim() || text.length > room) return [];
    room -= text.length;
    return [{ path, text }];
  });
}

async function moduleStyleOf(workspace: Workspace, path: string): Promise<Background["moduleStyle"]> {
  if (path.endsWith(".mjs")) return "esm";
  if (path.endsWith(".cjs")) return "commonjs";
  if (!path.endsWith(".js")) return undefined;
  for (const folders = path.split("/"); folders.pop(); ) {
    const manifest = await workspace.readText([...folders, "package.json"].join("/"));
    // With no `type`, a bundler may load the file, and either style may be right.
    if (manifest.kind === "text") return STYLES.get(objectIn(manifest.text)?.type);
  }
  return undefined;
}

const STYLES = new Map<unknown, Background["moduleStyle"]>([
  ["module", "esm"],
  ["commonjs", "commonjs"],
]);
