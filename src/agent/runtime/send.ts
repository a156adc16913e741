import { problemsWith } from "../../engine/calls/define-tool.ts";
import { hasOutdatedMarks } from "../../engine/checks/verify.ts";
import { withProject } from "../../engine/run/project-lock.ts";
import { requireResponsive } from "../../engine/run/run-session.ts";
import type { SessionLog } from "../../engine/run/session-log.ts";
import { filesDue } from "../../engine/ticks/due.ts";
import { undoOrRedo } from "../../engine/undo.ts";
import { type Command, commandSchema } from "../../session/commands.ts";
import type { CommandContext } from "../../session/decide/context.ts";
import { decide } from "../../session/decide/decide.ts";
import { isUndo, type UndoCommand } from "../../session/decide/undo.ts";
import { notice } from "../../session/notice.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { resolveMentions } from "../../tools/mentions.ts";
import { locateLimits } from "../../workspace/files/access/limit-paths.ts";
import type { AgentOptions } from "../api.ts";
import { expandCommand } from "../instructions/commands.ts";
import { readerOf } from "../instructions/index.ts";
import { settingsInForce } from "../settings/trust.ts";
import { type AgentServices, hostOf, workspaceOf } from "./host.ts";
import type { OpenSessions } from "./open-sessions.ts";
import { senderOptions } from "./sender-options.ts";
import { nameOf } from "./server-settings.ts";

/** The sender's settings count for these: most of them can set work going. */
const WITH_SETTINGS: Command["type"][] = [
  "message",
  "start",
  "resume",
  "retry",
  "answer",
  "model",
  "effort",
  "lift",
  "verify",
];

/** Stores a command's consequences, and says whether they call for work. */
export async function send(sessions: OpenSessions, log: SessionLog, sent: Command, id?: string): Promise<boolean> {
  const parsed = commandSchema.safeParse(sent);
  if (!parsed.success) throw new WaymarkError("invalid", `Wrong input: ${problemsWith(commandSchema, sent)}.`);
  const command = parsed.data;
  await sessions.sync(log);
  const { state } = log;
  if (id !== undefined && state.commands.has(id)) return state.due || state.view.running;
  await requireResponsive(log);
  const { wokenAt } = state;
  const wasComplete = state.view.plan?.status === "completed";
  if (isUndo(command)) await reverse(sessions.services, log, command, id);
  else {
    const [whole, given] = await withDocument(
      sessions.services,
      ...(await withContext(sessions.services, log, command)),
    );
    await log.commit((latest) => decide(latest, whole, given), id);
  }
  if (command.type === "message" && command.from)
    await (await import("../plan-origin.ts")).noteFrom(log, command.from, sessions.services.root);
  if (isUndo(command) || command.type === "tick") await tickNow(sessions.services, log);
  const woken = state.wokenAt > wokenAt;
  const completesPlan =
    !wasComplete && state.view.plan?.status === "completed" && ["skip", "edit"].includes(command.type);
  if (isUndo(command) || completesPlan) await refreshMarks(sessions, log);
  return woken;
}

/** A run writes the ticks that are due by itself. */
async function tickNow(services: AgentServices, log: SessionLog): Promise<void> {
  const { state } = log;
  if (state.run || filesDue(state).length === 0) return;
  const { writeTicks } = await import("../../engine/ticks/write.ts");
  const warn = (text: Words): Promise<void> => log.commit([notice("warning", text)]);
  await withProject(log, hostOf(services), async (guard) => {
    const workspace = workspaceOf(services, log.id, guard) ?? refuse("Ticking a plan's file needs a project.");
    await writeTicks({ state, workspace, warn, commit: (events) => log.commit(events) }).finally(() =>
      workspace.close(),
    );
  });
}

/**
 * Runs the checks that an undo, a redo or the plan's end calls for. The command waits for them, so that its sender can
 * go straight on to the next.
 */
async function refreshMarks(sessions: OpenSessions, log: SessionLog): Promise<void> {
  const { state } = log;
  const idle = (): boolean => state.view.plan !== undefined && !state.run && !state.due;
  if (!idle() || !(await marksAreOutdated(sessions.services, log))) return;
  await log.commit(() => (idle() ? decide(state, { type: "verify", outdated: true }, { marksOutdated: true }) : []));
  if (state.verifyDue) await sessions.run(log);
}

async function marksAreOutdated(services: AgentServices, log: SessionLog): Promise<boolean> {
  const workspace = workspaceOf(services, log.id);
  return hasOutdatedMarks(log.state, workspace).finally(() => workspace?.close());
}

function proofOf({ require, check }: AgentOptions, approved: boolean): CommandContext["proof"] {
  return { require, check: check === undefined ? undefined : { command: check, approved } };
}

async function withContext(
  services: AgentServices,
  log: SessionLog,
  command: Command,
): Promise<[Command, CommandContext]> {
  if (!WITH_SETTINGS.includes(command.type)) return [command, {}];
  const settings = await settingsInForce(services);
  const { root, env } = services;
  const limits = settings.limitSets.map((set) =>
    root === undefined ? set : locateLimits(set, { root, env }, { justGiven: true }).limits,
  );
  if (settings.proof === false && (settings.require ?? log.state.parameters.require) === "proved")
    throw new WaymarkError("invalid", say("proof_needed"));
  const given = {
    limits,
    model: settings.model && nameOf(settings.model),
    effort: settings.effort,
    proof: proofOf(services.options, true),
    commit: services.options.commit,
    proofDefaults: proofOf(settings, false),
    sender: services.store.queue && senderOptions(settings),
  };
  if (command.type === "verify" && command.outdated) {
    const required = (settings.require ?? log.state.parameters.require ?? "none") !== "none";
    return [command, { ...given, marksOutdated: required || (await marksAreOutdated(services, log)) }];
  }
  // Only the workers have the keys and the addresses that would tell whether they can use the model.
  if (command.type === "model" && command.model !== given.model && !given.sender)
    services.models.get(command.model, settings);
  // With no project, mentions stay text: the message may come from a server's visitors.
  if (command.type !== "message" || root === undefined) return [command, given];
  const custom = await expandCommand(readerOf(services), command.text, log.id);
  const { attachments, seen, warnings } = await resolveMentions(command.text, { root, env, state: services.state });
  return [
    { ...command, attachments: [...custom.attachments, ...(command.attachments ?? []), ...attachments] },
    { ...given, seen, meaning: custom.meaning, warnings: [...custom.warnings, ...warnings] },
  ];
}

/** This comes after mentions and custom commands, which only the user's own words may hold. */
async function withDocument(
  { root }: AgentServices,
  command: Command,
  given: CommandContext,
): Promise<[Command, CommandContext]> {
  if (command.type !== "message" || !command.from) return [command, given];
  const { authored, text, warnings } = (await import("../plan-origin.ts")).readFrom(root, command.from, command.text);
  return [
    { ...command, text, mode: "plan", apply: false },
    { ...given, authored, warnings: [...warnings, ...(given.warnings ?? [])] },
  ];
}

async function reverse(services: AgentServices, log: SessionLog, command: UndoCommand, id?: string): Promise<void> {
  if (log.state.view.running) refuse(say("pause_before_undo"));
  await withProject(log, hostOf(services), async (guard) => {
    const workspace = workspaceOf(services, log.id, guard);
    await undoOrRedo(log, workspace, command, id).finally(() => workspace?.close());
  });
}
