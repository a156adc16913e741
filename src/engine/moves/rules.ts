import { readGlob } from "../../plan/limits/globs.ts";
import type { Mode, Rule } from "../../session/events.ts";
import { count } from "../../text/text.ts";
import { laneIn, type RunContext, tellOnce } from "../run/context.ts";
import type { RuleStore } from "../store-port.ts";

export const MAX_RULE_LENGTH = 4000;

const MOST_LISTED = 100;
const MOST_SUBJECTS = 20;
const RULES_LENGTH = 6000;

export function listRules(rules: Rule[]): string {
  return rules.map(({ text, about }) => `- ${about ? `About ${about}: ` : ""}${text}`).join("\n");
}

/** The latest rules that fit a fixed length, however many there are. */
function latestThatFit(rules: Rule[]): Rule[] {
  let length = 0;
  const tooMany = rules.findLastIndex(({ text }) => {
    length += text.length + 3;
    return length > RULES_LENGTH;
  });
  return rules.slice(tooMany + 1);
}

/** The brief's section on rules, and whether there are more for `recall` to find. */
export async function rulesForBrief(store: RuleStore, mode: Mode): Promise<{ text: string; more: boolean }> {
  const { general, generalCount, subjects, subjectCount } = await store.overview(MOST_LISTED);
  const shown = latestThatFit(general);
  // Chat has no tools, so there it is of no use to name `recall`.
  if (mode === "chat") return { text: listRules(shown), more: false };
  const hidden = generalCount - shown.length;
  const named = subjectCount <= MOST_SUBJECTS ? ` (${subjects.join(", ")})` : "";
  const lines = [
    listRules(shown),
    hidden > 0 && `There are ${count(hidden, "older general rule")}: search them with recall.`,
    subjectCount > 0 &&
      `There are rules about ${count(subjectCount, "subject")}${named}. Before you act on one, get its rules with recall, unless another tool returns them.`,
  ];
  return { text: lines.filter(Boolean).join("\n"), more: hidden > 0 || subjectCount > 0 };
}

/** Whether the rules or the instructions are no longer those of the conversation. They are looked at when a step starts or the user acts. */
export async function rulesChanged(run: RunContext): Promise<boolean> {
  const { conversation, attempt } = laneIn(run);
  const occasion = `rules ${run.lane} ${run.log.state.wokenAt} ${attempt?.id}`;
  if (run.once.has(occasion)) return false;
  run.once.add(occasion);
  if (!conversation) return false;
  const instructions = await run.instructionFiles?.standing();
  return conversation.rules !== (await run.log.store.rules.version()) + (instructions?.version ?? "");
}

export interface Guidance {
  keys: string[];
  text: string;
}

/** The rules and nested instructions for these paths, less those that were `given`: by default, to the lane's conversation. */
export async function guidanceFor(
  run: RunContext,
  paths: string[],
  given: ReadonlySet<string> | undefined = laneIn(run).conversation?.guidance,
): Promise<Guidance> {
  const { rules } = run.log.store;
  const found = new Map<string, string>();
  const globs = (paths.length > 0 ? await rules.aboutGlobs() : []).map((rule) => ({
    rule,
    glob: readGlob(rule.about ?? "", { broad: true }),
  }));
  for (const path of new Set(paths)) {
    const { files = [], warnings = [] } = (await run.instructionFiles?.about(path)) ?? {};
    for (const warning of warnings) await tellOnce(run, "warning", warning);
    for (const { path: file, text } of files) if (file !== path) found.set(file, `Instructions in ${file}:\n${text}`);
    const subjects = path.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));
    const matching = globs.filter(({ glob }) => glob.matches(path)).map(({ rule }) => rule);
    for (const rule of latestThatFit([...(await rules.about(subjects)), ...matching])) {
      found.set(`rule ${rule.id}`, `Rule about ${rule.about}: ${rule.text}`);
    }
  }
  const fresh = [...found].filter(([key]) => !given?.has(key));
  return { keys: fresh.map(([key]) => key), text: fresh.map(([, text]) => `\n\n${text}`).join("") };
}
