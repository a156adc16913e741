import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { createModel, defaultModel } from "../models/index.ts";
import { localModels } from "../models/local/store.ts";
import type { Env } from "../system/env.ts";
import { importModule } from "../system/import-module.ts";
import { messageOf } from "../text/errors.ts";
import { count } from "../text/text.ts";
import { isProviderKey } from "../workspace/shell/environment.ts";
import { sandboxReport } from "../workspace/shell/index.ts";
import type { AgentOptions } from "./api.ts";
import { configure } from "./runtime/config.ts";
import { Models, nameOf } from "./runtime/model-choice.ts";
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

/** Looks at all that a run depends on. It asks no model anything, and never shows a key. */
export function examine(options: AgentOptions): Promise<Finding[]> {
  const env = options.env ?? process.env;
  const checks: Record<string, () => Promise<Verdict>> = {
    Node: async () => node(),
    git: () => git(env),
    ripgrep: () => ripgrep(env),
    Sandbox: () => sandbox(env),
    State: () => state(options, env),
    Settings: () => settings(options.project, env),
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

async function state(options: AgentOptions, env: Env): Promise<Verdict> {
  const folder = stateFolder(env);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await rmdir(await mkdtemp(join(folder, "doctor-")));
    const { store } = configure(options);
    const sessions = await store.sessions().finally(() => store.close());
    return { status: "ok", summary: `${folder} (${count(sessions.length, "session")} of this project)` };
  } catch (error) {
    const fix = ["Set WAYMARK_HOME to a folder that you can write in."];
    return { status: "problem", summary: `${folder} cannot be used: ${messageOf(error)}`, fix };
  }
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
  return { status: "ok", summary: names.length > 0 ? names.sort().join(", ") : "None is set." };
}

async function model(options: AgentOptions): Promise<Verdict> {
  const config = configure(options);
  const settings = await settingsInForce(config).finally(() => config.store.close());
  const { model: choice, why } = settings.model ? { model: settings.model, why: "" } : await defaultModel(config.env);
  const name = nameOf(choice);
  const summary = why ? `${name}, because ${why}` : name;
  if (name === "local" && !(await localModels(config.state)).includes(name)) {
    const fix = ["The first run offers to download it. Or set a key, such as ANTHROPIC_API_KEY, or start Ollama."];
    return { status: "warning", summary, fix };
  }
  // Preparing a local model would load its weights.
  if (/^local(\/|$)/.test(name)) return { status: "ok", summary };
  const models = new Models(config, createModel);
  const quiet = { signal: AbortSignal.timeout(PATIENCE_MS), live: (): void => {}, notice: (): void => {} };
  const prepared = await models
    .get(choice, settings)
    .prepare(quiet, false)
    .finally(() => models.close());
  return prepared.kind === "failure"
    ? { status: "problem", summary, fix: [prepared.message] }
    : { status: "ok", summary };
}
