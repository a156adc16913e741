import { withAttachments } from "../../session/brief/descriptions.ts";
import type { Message } from "../../session/message.ts";
import type { Attempt, SessionState } from "../../session/state.ts";
import { clip } from "../../text/text.ts";
import type { Background } from "./background.ts";
import { fenced } from "./fences.ts";
import type { GuidedFile, GuidedStep } from "./files.ts";

export const SYSTEM = "You are a careful programmer. Do exactly what is asked, and give no explanation.";

/** In characters. */
const ROOM = { task: 600, said: 2000, failure: 500 };
const MODULE_STYLES = {
  esm: "It is an ES module: use `export` and `import`, not `module.exports` or `require`.",
  commonjs: "It is a CommonJS module: use `module.exports` and `require`.",
};
const PLAIN_TEXT = /\.txt$|(^|\/)[A-Z_-]+$/;
/** Lines of a stack trace, and a runner's framing. */
const NOISE =
  /^\s*(at .*|node:internal.*|Node\.js v.*|Traceback .*|triggerUncaughtException\(|[\^~\s]*|npm (ERR!|error).*|> .*)$/;

const SHOP = 'SIZES = ["S", "M"]\n\ndef label(size)\n  "Size #{size}"\nend\n\ndef in_stock?(count)\n  count > 1\nend\n';
const EDIT = {
  path: "shop.rb",
  task: "Count a single item as in stock",
  before: SHOP,
  after: SHOP.replace("> 1", ">= 1"),
};
const NEW_TEXT = { path: "motto.txt", task: "Create motto.txt that says Less is more", text: "Less is more" };

/** The request for one file. What matters most comes last, where a small model heeds it best. */
export function askForFile(
  state: SessionState,
  { step, attempt, workspace }: GuidedStep,
  { listed, was }: GuidedFile,
  { rules, related, moduleStyle }: Background,
): string {
  const { task = "", notes = "" } = state.view.plan ?? {};
  const refusal = attempt.guided?.refusals.at(-1);
  return paragraphs(
    rules && `Rules of this project:\n${rules}`,
    task !== step.title && task && `Background: ${clip(task, ROOM.task)}`,
    notes && `Notes: ${clip(notes, ROOM.task)}`,
    ...related.map(({ path, text }) => `For reference only, ${path}:\n${fenced(path, text)}`),
    was?.trim() && `Here is the file ${listed}:\n${fenced(listed, was)}`,
    `Task: ${[step.title, step.details].filter(Boolean).join("\n")}`,
    saidByUser(state),
    failureOf(attempt).replaceAll(`${workspace.dir}/`, ""),
    refusal &&
      `Your last reply was not used${refusal.kind === "call" ? `. ${clip(refusal.why, ROOM.failure)}` : `, because it ${refusal.why}.`}`,
    [was?.trim() ? askForUpdate(listed) : askForNew(listed), moduleStyle && MODULE_STYLES[moduleStyle]]
      .filter(Boolean)
      .join(" "),
  );
}

function askForUpdate(path: string): string {
  return `Reply with the whole updated ${path} in one code block. Keep everything else in it as it is.`;
}

function askForNew(path: string): string {
  return `Reply with the content of the new file ${path} in one code block.`;
}

/** One request with its right answer. A small model learns from it what no instruction teaches: to change little. */
export function exampleFor({ listed, was }: GuidedFile): Message[] {
  if (was?.trim()) {
    const { path, task, before, after } = EDIT;
    return exchange(
      [`Here is the file ${path}:\n${fenced(path, before)}`, `Task: ${task}`, askForUpdate(path)],
      fenced(path, after),
    );
  }
  const { path, task, text } = NEW_TEXT;
  return PLAIN_TEXT.test(listed) ? exchange([`Task: ${task}`, askForNew(path)], fenced(path, text)) : [];
}

function exchange(asked: string[], answer: string): Message[] {
  return [
    { role: "user", text: paragraphs(...asked) },
    { role: "assistant", text: answer, calls: [] },
  ];
}

export function askWhetherToDelete({ step }: GuidedStep, { listed, was }: GuidedFile): string {
  return paragraphs(
    `Here is the file ${listed}:\n${fenced(listed, was ?? "")}`,
    `Task: ${[step.title, step.details].filter(Boolean).join("\n")}`,
    `Does the task ask to delete the file ${listed}? Answer yes or no.`,
  );
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** What the user has said since the plan was started, and has had no answer to. */
function saidByUser({ dialogue, dialogueAtStart = 0 }: SessionState): string {
  const answered = dialogue.findLastIndex(({ role }) => role === "assistant") + 1;
  const said = dialogue
    .slice(Math.max(dialogueAtStart, answered))
    .filter(({ role }) => role === "user")
    .map(({ text, attachments }) => withAttachments(text, attachments));
  return said.length > 0 ? `The user adds: ${clip(said.join("\n"), ROOM.said)}` : "";
}

function failureOf({ failure, rejection }: Attempt): string {
  const what = rejection?.reason ?? (failure && `It failed this check: ${failure.check}`);
  const lines = (rejection ?? failure)?.output?.split("\n").filter((line) => !NOISE.test(line)) ?? [];
  return what ? `An earlier answer was wrong. ${what}\n${clip(lines.join("\n"), ROOM.failure)}`.trimEnd() : "";
}
