import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rmdir, statfs } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { createModel } from "../models/index.ts";
import { localModels } from "../models/local/store.ts";
import type { Env } from "../system/env.ts";
import { importModule } from "../system/import-module.ts";
import { messageOf } from "../text/errors.ts";
import { english } from "../text/messages/index.ts";
import { count } from "../text/text.ts";
import { sizeInWords } from "../workspace/files/content/text-file.ts";
import { isProviderKey } from "../workspace/shell/environment.ts";
import { sandboxReport } from "../workspace/shell/index.ts";
import { damagedObjects } from "../workspace/snapshots/store/integrity.ts";
import { snapshotsHome } from "../workspace/snapshots/store/object-store.ts";
import type { AgentOptions } from "./api.ts";
import { readConnected } from "./connect/stored.ts";
import { hookChecks } from "./import/findings.ts";
import { instructionChecks } from "./instructions/findings.ts";
import { configure } from "./runtime/config.ts";
import { Models } from "./runtime/model-choice.ts";
import { nameOf } from "./runtime/server-settings.ts";
import { SETTINGS_FILE, stateFolder, userSettingsFile } from "./settings/folders.ts";
import { loadSettings } from "./settings/load.ts";
import { settingsInForce } from "./settings/trust.ts";

export interface Finding {
  name: string;
  /** Waymark works in spite of a `warning`, and not with a `problem`. */
  status: "ok" | "warning" | "problem";
  summary: string;
  /** What to do about it. */
  fix?: string[];
}

type Verdict = Omit<Finding, "name">;

const OLDEST_NODE = "20.19";
const PATIENCE_MS = 10_000;
const MOST_LISTED = 5;
const LEAST_FREE_BYTES = 50 * 1024 * 1024;

/** Looks at all that a run depends on. It asks no model anything, and never shows a key. */
export function examine(options: AgentOptions): Promise<Finding[]> {
  const env = options.env ?? process.env;
  const checks: Record<string, () => Promise<Verdict>> = {
    Node: async () => node(),
    git: () => git(env),
    ripgrep: () => ripgrep(env),
    Sandbox: () => sandbox(env),
    State: () => state(env),
    Store: () => store(options),
    Snapshots: () => snapshots(options.project, env),
    Settings: () => settings(options.project, env),
    ...instructionChecks(options),
    ...hookChecks(options),
    Keys: async () => keys(env),
    Model: () => model(options),
  };
  const failed = (error: unknown): Verdict => ({ status: "problem", summary: messageOf(error) });
  return Promise.all(Object.entries(checks).map(async ([name, check]) => ({ name, ...(await check().catch(failed)) })));
}

function node(): Verdict {
  const version = process.versions.node;
  if (version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0) return { status: "ok", summary: version };
  return { status: "problem", summary: `${version} is too old.`, fix: [`Install Node ${OLDEST_NODE} or later.`] };
}

async function git(env: Env): Promise<Verdict> {
  const version = await versionOf("git", env);
  if (version) return { status: "ok", summary: version };
  return { status: "problem", summary: "Not found, and snapshots and undo need it.", fix: ["Install git."] };
}

async function ripgrep(env: Env): Promise<Verdict> {
  const version = await importModule<typeof import("@vscode/ripgrep")>("@vscode/ripgrep")
    .then(({ rgPath }) => versionOf(rgPath, env))
    .catch(() => undefined);
  if (version) return { status: "ok", summary: version };
  const fix = ["Install Waymark again, with its optional dependencies."];
  return { status: "problem", summary: "The copy that comes with Waymark does not run, and search needs it.", fix };
}

async function versionOf(program: string, env: Env): Promise<string | undefined> {
  const printed = await promisify(execFile)(program, ["--version"], { env, timeout: PATIENCE_MS }).catch(
    () => undefined,
  );
  return printed?.stdout.match(/\d+(\.\d+)+/)?.[0];
}

async function sandbox(env: Env): Promise<Verdict> {
  const { ok, summary, fix } = await sandboxReport(env);
  return { status: ok ? "ok" : "warning", summary, fix };
}

async function state(env: Env): Promise<Verdict> {
  const folder = stateFolder(env);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await rmdir(await mkdtemp(join(folder, "doctor-")));
    const { bavail, bsize } = await statfs(folder);
    if (bavail * bsize >= LEAST_FREE_BYTES) return { status: "ok", summary: folder };
    const fix = ["Free some space there: a run stops when it cannot store its log or a snapshot."];
    return { status: "warning", summary: `${folder} has only ${sizeInWords(bavail * bsize)} free.`, fix };
  } catch (error) {
    const fix = ["Set WAYMARK_HOME to a folder that you can write in."];
    return { status: "problem", summary: `${folder} cannot be used: ${messageOf(error)}`, fix };
  }
}

async function store(options: AgentOptions): Promise<Verdict> {
  const { store } = configure(options);
  try {
    await store.checkIntegrity();
    const sessions = await store.sessions();
    return { status: "ok", summary: `Whole, with ${count(sessions.length, "session")} of this project` };
  } finally {
    await store.close();
  }
}

async function snapshots(project: string | undefined, env: Env): Promise<Verdict> {
  const home = project && snapshotsHome(stateFolder(env), realpathSync(project));
  if (!home || !existsSync(home)) return { status: "ok", summary: "This project has none yet." };
  const damaged: string[] = [];
  for (const month of await readdir(home))
    for (const name of await damagedObjects(join(home, month))) damaged.push(join(month, "objects", name));
  if (damaged.length === 0) return { status: "ok", summary: `Whole, in ${home}` };
  const fix = [
    "The next run stores the project's files afresh, so new work can be undone. Earlier work may not be.",
    "To keep that too, first put these files back from a backup. Deleting these snapshots gives up all undo.",
    ...damaged.slice(0, MOST_LISTED),
  ];
  return { status: "warning", summary: `${count(damaged.length, "damaged file")} in ${home}`, fix };
}

async function settings(project: string | undefined, env: Env): Promise<Verdict> {
  const { warnings, guarded } = await loadSettings(project, env);
  const places = [...(project ? [join(project, SETTINGS_FILE)] : []), userSettingsFile(env)];
  const files = places.filter((file) => existsSync(file));
  const summary = files.length > 0 ? files.join(", ") : `No file, at ${places.join(" or ")}`;
  const trust = guarded
    ? [`These count once you have trusted them, which a run asks: ${guarded.settings.join("; ")}`]
    : [];
  return { status: warnings.length > 0 ? "warning" : "ok", summary, fix: [...warnings, ...trust] };
}

function keys(env: Env): Verdict {
  const names = Object.keys(env).filter((name) => env[name] && isProviderKey(name));
  const connected = readConnected(stateFolder(env));
  const all = [...names.sort(), ...(connected?.key ? [`a stored one for ${connected.address}`] : [])];
  return { status: "ok", summary: all.length > 0 ? all.join(", ") : "None is set." };
}

async function model(options: AgentOptions): Promise<Verdict> {
  const config = configure(options);
  const settings = await settingsInForce(config).finally(() => config.store.close());
  const models = new Models(config, createModel);
  const { model: choice, why } = settings.model ? { model: settings.model, why: "" } : await models.byDefault();
  const name = nameOf(choice);
  const summary = why ? `${name}, because ${english(why)}` : name;
  if (name === "local" && !(await localModels(config.state)).includes(name)) {
    const fix = ["The first run offers to download it. Or set a key, such as ANTHROPIC_API_KEY, or start Ollama."];
    return { status: "warning", summary, fix };
  }
  // Preparing a local model would load its weights.
  if (/^local(\/|$)/.test(name)) return { status: "ok", summary };
  const quiet = { signal: AbortSignal.timeout(PATIENCE_MS), live: (): void => {}, notice: (): void => {} };
  const prepared = await models
    .get(choice, settings)
    .prepare(quiet, false)
    .finally(() => models.close());
  return prepared.kind === "failure"
    ? { status: "problem", summary, fix: [prepared.message] }
    : { status: "ok", summary };
}
