import { realpathSync } from "node:fs";
import { join } from "node:path";
import { readsUnsetVariable } from "../../engine/hooks/format/tool-input.ts";
import type { Env } from "../../system/env.ts";
import { visibleLine } from "../../text/display.ts";
import { WaymarkError } from "../../text/errors.ts";
import { followLinks, within } from "../../workspace/files/paths.ts";
import { SETTINGS_FILE, userSettingsFile } from "../settings/folders.ts";
import { describeHook, listHooks } from "../settings/hooks.ts";
import type { Entry } from "./entries.ts";
import { holdsSecret, withoutSecrets } from "./secrets.ts";
import { findSources, type OtherAgent, type Source } from "./sources.ts";
import { Target } from "./target.ts";

/** What became, or would become, of one hook or server. No text in it holds a secret. */
export interface Imported {
  from: string;
  to: string;
  scope: Source["scope"];
  what: string;
  status: "new" | "present" | "left out";
  /** Why it is left out, or what the user has yet to do. */
  note?: string;
}

export interface ImportOptions {
  project: string;
  env: Env;
  /** The default is all of them. */
  agents?: OtherAgent[];
  dryRun?: boolean;
}

type Result = Pick<Imported, "what" | "status" | "note">;

const SECRET =
  "it seems to hold a secret, which a project's file must not. Add it yourself, with a variable in its place";
const NOT_SHOWN = "(not shown, since it may hold a secret)";
/** The sandbox hides these folders, so a script in one of them can run only outside it. */
const IN_HIDDEN_FOLDER = /\/\.(claude|codex)\//;

/**
 * Copies other agents' hooks and MCP servers: what is the project's into its file, where it then needs trust, and what
 * is the user's into theirs.
 */
export async function importSettings({ project, env, agents, dryRun }: ImportOptions): Promise<Imported[]> {
  const root = realpathSync(project);
  const sources = (await findSources(root, env)).filter(({ agent }) => agents?.includes(agent) ?? true);
  if (sources.length === 0) return [];
  const files = { project: join(root, SETTINGS_FILE), user: userSettingsFile(env) };
  const targets = { project: await Target.open(files.project), user: await Target.open(files.user) };
  const imported = sources.flatMap(({ file: from, scope, entries }) =>
    entries.map((entry): Imported => {
      const { what, status, note } = add(entry, scope, targets[scope], env);
      return {
        from,
        to: files[scope],
        scope,
        what: visibleLine(what),
        status,
        ...(note && { note: visibleLine(note) }),
      };
    }),
  );
  if (dryRun) return imported;
  if (imported.some(({ scope, status }) => scope === "project" && status === "new")) requireOwnFile(root, files);
  targets.project.save();
  targets.user.save(0o600);
  return imported;
}

/** Through a link, a project could have its hooks written into the user's settings, which need no trust. */
function requireOwnFile(root: string, files: Record<Source["scope"], string>): void {
  const real = followLinks("/", files.project);
  const isUsers = real === followLinks("/", files.user);
  if (within(root, real) !== undefined && !isUsers) return;
  throw new WaymarkError("refused", `Nothing was copied, because ${files.project} is not the project's own file.`);
}

function add(entry: Entry, scope: Source["scope"], target: Target, env: Env): Result {
  if (entry.kind === "unusable") return { what: entry.what, status: "left out", note: entry.why };
  const ofProject = scope === "project";
  const statusOf = (added: boolean): Result["status"] => (added ? "new" : "present");
  if (entry.kind === "hook") {
    const { event } = entry;
    const hooks = entry.group.hooks.map(({ outside, ...hook }) => {
      const line = [hook.command, ...(hook.args ?? [])].join(" ");
      const inHome = line.split(/\s/).some((word) => IN_HIDDEN_FOLDER.test(word) && isInHome(word, env));
      return !ofProject && inHome ? { ...hook, outside: true } : hook;
    });
    const group = { ...entry.group, hooks };
    const [hook] = listHooks({ [event]: [group] }, ofProject);
    const secret = !hook || holdsSecret(hook.command);
    const what = secret ? `${event} hook ${NOT_SHOWN}` : describeHook(hook);
    if (secret && ofProject) return { what, status: "left out", note: SECRET };
    return { what, status: statusOf(target.addHook(event, group)), note: readsUnsetVariable(hook?.command ?? "") };
  }
  const { name } = entry;
  const { command, args = [], url } = entry.server;
  const line = url ?? [command, ...args].join(" ");
  const secret = holdsSecret(line);
  const what = `MCP server ${name} ${secret ? NOT_SHOWN : `${url ? "connects to" : "runs"} ${line}`}`;
  if (secret && ofProject) return { what, status: "left out", note: SECRET };
  const { server, variables } = ofProject ? withoutSecrets(name, entry.server) : { ...entry, variables: [] };
  const added = target.addServer(name, server);
  const toSet = added && variables.length > 0;
  const note = `set ${variables.join(", ")} in your environment: a project's file gets no value that may be a secret`;
  return { what, status: statusOf(added), ...(toSet && { note }) };
}

function isInHome(word: string, { HOME }: Env): boolean {
  return /^["']?(~|\$\{?HOME\b)/.test(word) || (!!HOME && word.includes(`${HOME}/.`));
}
