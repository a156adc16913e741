import type { Agent } from "../../agent/api.ts";
import { findPhase } from "../../plan/phases.ts";
import { findStep } from "../../plan/steps.ts";
import {
  customSlashes,
  needPlan,
  SESSION_SLASHES,
  type SessionSlash,
  type Slash,
} from "../../present/slash-commands.ts";
import { commandSchema } from "../../session/commands.ts";
import { WaymarkError } from "../../text/errors.ts";
import { count } from "../../text/text.ts";
import { hang, wrap } from "../draw/lines.ts";
import { drawWholePlan } from "../draw/plan.ts";
import { accent, bold } from "../draw/style.ts";
import type { Ui } from "../ui.ts";
import { copy } from "./copy.ts";
import { showCost } from "./cost.ts";
import { offerEarlierSteps } from "./earlier-plans.ts";
import { chooseEffort } from "./effort.ts";
import { editPlan } from "./external-editor.ts";
import {
  confirmDeletePlan,
  implement,
  implementAnew,
  offerRevisions,
  offerStart,
  selectSteps,
  showDiff,
} from "./plan.ts";
import { planFrom } from "./plan-from.ts";
import { enter, offerModels, offerRules, offerSessions, remember, resume, switchModel } from "./session.ts";

interface TerminalSlash extends Slash {
  run(ui: Ui, argument: string | undefined): Promise<void> | void;
}

const KEYS: [string, string][] = [
  ["shift+tab", "Cycle Chat, Plan and Agent"],
  ["ctrl+j", "New line (or shift+enter, or \\ then enter)"],
  ["@", "Attach a file or a folder"],
  ["!", "Run a shell command of your own"],
  ["↑ ↓", "Earlier messages"],
  ["esc", "Interrupt"],
  ["ctrl+p", "Select steps, to move or delete them"],
  ["ctrl+g", "Edit the plan in $EDITOR"],
  ["ctrl+o", "Unfold or fold the tools' output"],
  ["ctrl+d", "Leave"],
];

export const SLASHES: TerminalSlash[] = [
  { name: "implement", hint: "[here|new]", description: "Start the plan", run: start },
  { name: "plan", hint: "[all|PHASE]", description: "Show the plan, or one phase", run: showPlan },
  { name: "from", hint: "FILE [WORDS]", description: "Plan from a document, in a new session", run: planFrom },
  { name: "steps", description: "Select steps, to move or delete them", run: selectSteps },
  { name: "edit", description: "Edit the plan in $EDITOR", run: editPlan },
  { name: "comment", hint: "STEP TEXT", description: "Have one step revised", run: comment },
  { name: "revisions", description: "Choose an earlier revision to restore", run: offerRevisions },
  { name: "delete", description: "Delete the plan", run: confirmDeletePlan },
  { name: "pause", description: "Stop after the current action", run: pause },
  { name: "resume", hint: "[SESSION]", description: "Go on, or open an earlier session", run: resumeOrOpen },
  ...SESSION_SLASHES.map(sending),
  { name: "diff", hint: "[STEP]", description: "Show what changed", run: showDiff },
  { name: "history", description: "Diff or undo a step of an earlier plan", run: offerEarlierSteps },
  { name: "parallel", hint: "N", description: "Run up to N independent steps at once", run: setParallel },
  {
    name: "model",
    hint: "[NAME]",
    description: "Switch the model",
    run: (ui, name) => (name ? switchModel(ui, name) : offerModels(ui)),
  },
  { name: "effort", hint: "[LEVEL]", description: "Set how much the model reasons", run: chooseEffort },
  { name: "cost", description: "Show the tokens used and their cost, by step", run: showCost },
  { name: "copy", hint: "[plan|report]", description: "Copy the last reply, the plan or the report", run: copy },
  { name: "rules", description: "List or remove rules", run: offerRules },
  { name: "remember", hint: "RULE", description: "Add a rule", run: (ui, rule) => remember(ui, rule ?? "") },
  { name: "sessions", description: "Open another session", run: offerSessions },
  { name: "new", description: "Start a new session", run: (ui) => ui.open() },
  { name: "help", description: "Show the commands and the keys", run: showHelp },
  { name: "exit", description: "Leave", run: (ui) => ui.quit() },
];

const ALIASES: Record<string, string> = { quit: "exit", clear: "new" };

export const OWN_NAMES = [...SLASHES.map(({ name }) => name), ...Object.keys(ALIASES)];

/** The terminal's own commands, then the custom ones. */
export async function allSlashes(agent: Agent): Promise<Slash[]> {
  return [...SLASHES, ...customSlashes(await agent.commands(), OWN_NAMES)];
}

export async function runSlash(ui: Ui, { name, argument }: { name: string; argument?: string }): Promise<void> {
  const slash = SLASHES.find((candidate) => candidate.name === name || candidate.name === ALIASES[name]);
  if (!slash) throw new WaymarkError("invalid", `There is no command /${name}.`);
  if (argument ? !slash.hint : /^[^[]/.test(slash.hint ?? "")) throw misuse(slash.name);
  await slash.run(ui, argument);
}

function usage({ name, hint }: Slash): string {
  return hint ? `/${name} ${hint}` : `/${name}`;
}

function misuse(name: string): WaymarkError {
  return new WaymarkError("invalid", `Write it as ${SLASHES.filter((slash) => slash.name === name).map(usage)}`);
}

function sending({ command, ...slash }: SessionSlash): TerminalSlash {
  return { ...slash, run: (ui, argument) => ui.thread.send(command(argument, ui.thread.view.plan)) };
}

async function start(ui: Ui, where: string | undefined): Promise<void> {
  const { revision } = needPlan(ui.thread.view.plan);
  if (where === undefined) offerStart(ui);
  else if (where === "here") await implement(ui, revision);
  else if (where === "new") await implementAnew(ui, revision);
  else throw misuse("implement");
}

async function pause(ui: Ui): Promise<void> {
  const { running } = ui.thread.view;
  if (running) await ui.thread.send({ type: "pause" });
  if (!running) ui.say("Nothing is running.");
  else if (ui.thread.view.running) ui.say("Pausing after the current action.");
}

function showPlan(ui: Ui, part: string | undefined): void {
  const plan = needPlan(ui.thread.view.plan);
  const shown = part === undefined ? undefined : new Set((part === "all" ? plan : findPhase(plan, part)).steps);
  ui.show((width) => drawWholePlan(plan, width, shown));
}

function comment(ui: Ui, argument = ""): Promise<void> {
  const [, step, text] = /^(\S+)\s+(.+)$/s.exec(argument) ?? [];
  if (!step || !text) throw misuse("comment");
  return ui.thread.send({ type: "message", text, step: findStep(needPlan(ui.thread.view.plan), step).id });
}

async function resumeOrOpen(ui: Ui, id: string | undefined): Promise<void> {
  const { plan, outcome } = ui.thread.view;
  const stopped =
    plan?.status === "stopped" || outcome === "paused" || outcome === "interrupted" || outcome === "failed";
  if (id) await enter(ui, await ui.agent.openSession(id));
  else await (stopped ? resume(ui) : offerSessions(ui));
}

function setParallel(ui: Ui, amount = ""): void {
  const parsed = commandSchema.safeParse({ type: "resume", parallel: Number(amount) });
  if (!parsed.success) throw new WaymarkError("invalid", "/parallel takes a whole number from 1 to 64.");
  ui.thread.parallel = Number(amount);
  ui.say(`From the next start, up to ${count(ui.thread.parallel, "step")} will run at once.`);
}

async function showHelp(ui: Ui): Promise<void> {
  const custom = customSlashes(await ui.agent.commands(), OWN_NAMES).map(({ name }) => `/${name}`);
  const section = (width: number): string[] =>
    custom.length > 0
      ? ["", bold("Custom commands and skills"), ...hang("  ", width, (room) => wrap(custom.join("  "), room))]
      : [];
  ui.show((width) => [...drawHelp(width), ...section(width)]);
}

function drawHelp(width: number): string[] {
  const commands = SLASHES.map((slash): [string, string] => [usage(slash), slash.description]);
  const column = Math.max(...commands.map(([name]) => name.length)) + 2;
  const table = (rows: [string, string][]): string[] =>
    rows.flatMap(([name, text]) => hang(`  ${accent(name.padEnd(column))}`, width, (room) => wrap(text, room)));
  return [bold("Commands"), ...table(commands), "", bold("Keys"), ...table(KEYS)];
}
