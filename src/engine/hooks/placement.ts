import { limitsOf, workOf } from "../../session/state.ts";
import { latestVersions } from "../../session/versions.ts";
import { exactList, visibleLine } from "../../text/display.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { headline } from "../../text/text.ts";
import { askPerson, isAnswer, type Reply } from "../consent/ask.ts";
import type { Workspace } from "../ports.ts";
import { laneIn, type RunContext, tellOnce } from "../run/context.ts";
import { readsUnsetVariable } from "./format/tool-input.ts";
import type { Hook, HookRunOptions } from "./port.ts";

const MOST_NAMED = 20;
const SETTINGS_FILE = "waymark.json";

/** How a notice names a hook, in the middle of a sentence. */
export function nameOf({ event, command }: Hook): Words {
  return say("hook_named", { event, command: visibleLine(headline(command, 80)) });
}

/**
 * Where a hook runs; `nowhere`, once the user has been told why; or the reply that is no answer to the question that
 * it needs. `keep` says whether this moment has a record that can hold what the hook changes.
 */
export async function placeOf(
  run: RunContext,
  workspace: Workspace,
  hook: Hook,
  keep: boolean,
): Promise<{ where: HookRunOptions["where"] | "nowhere" } | { reply: Exclude<Reply, { approved: boolean }> }> {
  const skip = async (why: Words): Promise<{ where: "nowhere" }> => {
    await tellOnce(run, "warning", say("hook_not_run", { hook: nameOf(hook), why }));
    return { where: "nowhere" };
  };
  // The model can write a plan's limits, so those must not switch off a guard.
  const isGuard = hook.event === "PreToolUse" || hook.event === "UserPromptSubmit";
  const limits = isGuard ? run.log.state.limits : limitsOf(run.log.state);
  const neverRun = limits.flatMap(({ never_run = [] }) => never_run);
  const barred = await workspace.commands.barredBy(hook.command, neverRun);
  if (barred) return skip(say("hook_barred", { command: barred }));

  const unset = readsUnsetVariable(hook.command);
  if (unset) await tellOnce(run, "warning", say("hook_needs", { hook: nameOf(hook), what: unset }));
  const changed = changedPaths(run);
  const { named, files, fingerprint } = (await workspace.hookTools()).reach(hook.command, changed);
  await warnIfChanged(run, hook, named, changed);

  const noSandbox = (await workspace.commands.whyNoSandbox()) !== undefined;
  const mayLeave = keep || !hook.ofProject;
  if (noSandbox && !mayLeave) return skip(say("hook_no_sandbox"));
  if (!noSandbox && !(hook.outside && mayLeave)) return { where: keep ? "agent" : "plan" };

  // The approval is kept for the project and is of the files' contents, so an edit in an earlier session counts too.
  const approval = `hook ${hook.command}`;
  if (files.length === 0 || (await run.log.store.get(approval)) === fingerprint) return { where: "outside" };
  const why = `This ${hook.event} hook may run these files of the project, which you have not approved as they are now: ${exactList(files.slice(0, MOST_NAMED))}`;
  const request = { kind: "outside" as const, command: hook.command, prefixes: [], why };
  const reply = await askPerson(run, `${approval} ${fingerprint}`, request);
  if (!isAnswer(reply)) return { reply };
  if (!reply.approved) return skip(say("hook_declined"));
  // The files may have changed while the question waited.
  if ((await workspace.hookTools()).reach(hook.command, changed).fingerprint !== fingerprint)
    return placeOf(run, workspace, hook, keep);
  await run.log.store.set(approval, fingerprint);
  return { where: "outside" };
}

/** At a run's end: a hook that was changed after its last use would otherwise be weaker in the next session, unnoticed. */
export async function warnOfChangedHooks(run: RunContext): Promise<void> {
  const { workspace, hooks } = run;
  if (!workspace || !hooks?.list.length || !run.once.has("ready for agent")) return;
  const [tools, changed] = [await workspace.hookTools(), changedPaths(run)];
  for (const hook of hooks.list) await warnIfChanged(run, hook, tools.reach(hook.command, changed).named, changed);
}

async function warnIfChanged(run: RunContext, hook: Hook, named: string[], changed: string[]): Promise<void> {
  if (hook.ofProject && changed.includes(SETTINGS_FILE))
    await tellOnce(run, "warning", say("hook_settings_changed", { file: SETTINGS_FILE }));
  // Any word of a script may happen to be the name of a file, so a bare name counts only in the command itself.
  const isLikely = (path: string): boolean => /[./]/.test(path) || hook.command.split(/[^\w-]/).includes(path);
  const touched = changed.filter((path) => named.includes(path) && isLikely(path)).slice(0, MOST_NAMED);
  if (touched.length > 0)
    await tellOnce(run, "warning", say("hook_files_changed", { files: exactList(touched), hook: nameOf(hook) }));
}

/** What the session has changed in the tree that this lane works in. */
function changedPaths(run: RunContext): string[] {
  const { state } = run.log;
  const { attempt } = laneIn(run);
  const own = (attempt && workOf(state, attempt)?.changes) ?? [];
  return [...new Set([...latestVersions(state).keys(), ...own.map(({ path }) => path)])];
}
