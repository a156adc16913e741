import { problemsWith } from "../../engine/calls/define-tool.ts";
import { lockProject } from "../../engine/run/run-session.ts";
import type { Journal } from "../../engine/run/session-log.ts";
import { endInterrupted, redo, undo } from "../../engine/undo.ts";
import { type Command, commandSchema } from "../../session/commands.ts";
import { decide, type PureCommand } from "../../session/decide/decide.ts";
import type { Circumstances } from "../../session/decide/message.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { resolveMentions } from "../../tools/mentions.ts";
import { settingsInForce } from "../settings/trust.ts";
import { hostOf, type Parts, workspaceOf } from "./host.ts";
import { nameOf } from "./model-choice.ts";
import type { Keeper } from "./open-sessions.ts";

/** These can set work going, so the sender's settings count for them. */
const WITH_SETTINGS: Command["type"][] = ["message", "start", "resume", "retry", "answer", "model"];

/** Stores a command's consequences, and says whether they call for work. */
export async function send(keeper: Keeper, journal: Journal, sent: Command, id?: string): Promise<boolean> {
  const parsed = commandSchema.safeParse(sent);
  if (!parsed.success) throw new WaymarkError("invalid", `Wrong input: ${problemsWith(commandSchema, sent)}.`);
  const command = parsed.data;
  await keeper.sync(journal);
  const { state } = journal;
  if (id !== undefined && state.commands.has(id)) return state.due || state.view.running;
  const { wokenAt } = state;
  if (command.type === "undo" || command.type === "redo") await reverse(keeper.parts, journal, command, id);
  else {
    const [whole, given] = await withCircumstances(keeper.parts, command);
    await journal.commit((latest) => decide(latest, whole, given), id);
  }
  return state.wokenAt > wokenAt;
}

async function withCircumstances(parts: Parts, command: PureCommand): Promise<[PureCommand, Circumstances]> {
  if (!WITH_SETTINGS.includes(command.type)) return [command, {}];
  const settings = await settingsInForce(parts);
  const given = { limits: settings.limits, model: settings.model && nameOf(settings.model) };
  if (command.type === "model" && command.model !== given.model) parts.models.get(command.model, settings);
  // With no project, mentions stay text: the message may come from a server's visitors.
  if (command.type !== "message" || parts.root === undefined) return [command, given];
  const { attachments, seen, warnings } = await resolveMentions(command.text, { root: parts.root, env: parts.env });
  return [
    { ...command, attachments: [...(command.attachments ?? []), ...attachments] },
    { ...given, seen, warnings },
  ];
}

async function reverse(
  parts: Parts,
  journal: Journal,
  { type, step }: Exclude<Command, PureCommand>,
  id?: string,
): Promise<void> {
  if (journal.state.view.running) refuse("Nothing can be undone while the session runs. Pause it first.");
  const lease = await lockProject(journal, hostOf(parts));
  const workspace = workspaceOf(parts, journal.id);
  try {
    await journal.commit(await endInterrupted(journal.state, workspace));
    await journal.commit(await (type === "undo" ? undo : redo)(journal.state, workspace, step), id);
  } finally {
    await workspace?.close();
    await lease?.release();
  }
}
