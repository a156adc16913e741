import { problemsWith } from "../../engine/calls/define-tool.ts";
import { withProject } from "../../engine/run/project-lock.ts";
import type { SessionLog } from "../../engine/run/session-log.ts";
import { undoOrRedo } from "../../engine/undo.ts";
import { type Command, commandSchema } from "../../session/commands.ts";
import { decide } from "../../session/decide/decide.ts";
import type { CommandContext } from "../../session/decide/message.ts";
import { isUndo, type UndoCommand } from "../../session/decide/undo.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { resolveMentions } from "../../tools/mentions.ts";
import { locateLimits } from "../../workspace/files/access/limit-paths.ts";
import { settingsInForce } from "../settings/trust.ts";
import { type AgentServices, hostOf, workspaceOf } from "./host.ts";
import { nameOf } from "./model-choice.ts";
import type { OpenSessions } from "./open-sessions.ts";

/** The sender's settings count for these: most of them can set work going. */
const WITH_SETTINGS: Command["type"][] = ["message", "start", "resume", "retry", "answer", "model", "lift"];

/** Stores a command's consequences, and says whether they call for work. */
export async function send(sessions: OpenSessions, log: SessionLog, sent: Command, id?: string): Promise<boolean> {
  const parsed = commandSchema.safeParse(sent);
  if (!parsed.success) throw new WaymarkError("invalid", `Wrong input: ${problemsWith(commandSchema, sent)}.`);
  const command = parsed.data;
  await sessions.sync(log);
  const { state } = log;
  if (id !== undefined && state.commands.has(id)) return state.due || state.view.running;
  const { wokenAt } = state;
  if (isUndo(command)) await reverse(sessions.services, log, command, id);
  else {
    const [whole, given] = await withContext(sessions.services, command);
    await log.commit((latest) => decide(latest, whole, given), id);
  }
  return state.wokenAt > wokenAt;
}

async function withContext(services: AgentServices, command: Command): Promise<[Command, CommandContext]> {
  if (!WITH_SETTINGS.includes(command.type)) return [command, {}];
  const settings = await settingsInForce(services);
  const { root, env } = services;
  const limits = settings.limitSets.map((set) =>
    root === undefined ? set : locateLimits(set, { root, env }, { justGiven: true }).limits,
  );
  const given = { limits, model: settings.model && nameOf(settings.model) };
  if (command.type === "model" && command.model !== given.model) services.models.get(command.model, settings);
  // With no project, mentions stay text: the message may come from a server's visitors.
  if (command.type !== "message" || root === undefined) return [command, given];
  const { attachments, seen, warnings } = await resolveMentions(command.text, { root, env });
  return [
    { ...command, attachments: [...(command.attachments ?? []), ...attachments] },
    { ...given, seen, warnings },
  ];
}

async function reverse(services: AgentServices, log: SessionLog, command: UndoCommand, id?: string): Promise<void> {
  if (log.state.view.running) refuse("Nothing can be undone while the session runs. Pause it first.");
  await withProject(log, hostOf(services), async (guard) => {
    const workspace = workspaceOf(services, log.id, guard);
    await undoOrRedo(log, workspace, command, id).finally(() => workspace?.close());
  });
}
