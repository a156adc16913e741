import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Hook } from "../../engine/hooks/port.ts";
import { addLimits } from "../../plan/limits/merge.ts";
import { type GivenLimits, REQUIREMENTS } from "../../session/commands.ts";
import type { Env } from "../../system/env.ts";
import { visibleText } from "../../text/display.ts";
import { WaymarkError } from "../../text/errors.ts";
import { parseHeaders } from "../../text/headers.ts";
import type { AgentOptions } from "../api.ts";
import { SETTINGS_FILE, userSettingsFile } from "./folders.ts";
import { describeHeaders, usableHeaders } from "./headers.ts";
import { describeHook, listHooks } from "./hooks.ts";
import { usableServers } from "./mcp-servers.ts";
import { KEYS, type Written, type WrittenServer, writtenSchema } from "./schema.ts";

type Key = keyof Written;

export type Settings = Pick<AgentOptions, "mcpServers"> & { limitSets?: GivenLimits[]; hookList?: Hook[] } & Omit<
    Written,
    "only" | "never" | "never_run" | "mcpServers" | "hooks"
  >;

export interface LoadedSettings {
  /** What holds once the user trusts the project's `guarded` settings. */
  trusted: Settings;
  /** What holds until then. */
  untrusted: Settings;
  /** A line for each setting that needs trust, and a hash that changes when any of them does. */
  guarded?: { file: string; settings: string[]; hash: string };
  warnings: string[];
}

/** `WAYMARK_*`, then the project's `waymark.json`, then the user's. Throws a `WaymarkError` if one is wrong. */
export async function loadSettings(project: string | undefined, env: Env): Promise<LoadedSettings> {
  const warnings = new Set<string>();
  const userFile = userSettingsFile(env);
  const file = project === undefined ? userFile : resolve(project, SETTINGS_FILE);
  const fromEnv = readEnv(env);
  const fromUser = await readIfThere(userFile, warnings);
  const fromProject = file === userFile ? {} : await readIfThere(file, warnings);

  const risky = KEYS.filter((key) => needsTrust(key, fromProject, fromUser));
  const safe = KEYS.filter((key) => !risky.includes(key));
  const limitSets = addLimits(
    [],
    [fromUser, fromProject, fromEnv].map(({ only, never, never_run }) => ({ only, never, never_run })),
  );
  const settle = (ofProject: Written): Settings => ({
    ...toSettings(merge(merge(fromUser, ofProject), fromEnv), env, warnings),
    ...(limitSets.length > 0 && { limitSets }),
    ...((fromUser.hooks ?? ofProject.hooks) && {
      hookList: [...listHooks(fromUser.hooks, false, warnings), ...listHooks(ofProject.hooks, true, warnings)],
    }),
  });
  const trusted = settle(fromProject);
  const untrusted = settle(pick(fromProject, safe));
  const inForce = risky.filter((key) => !(key in fromEnv) || key === "allow" || key === "prices");
  const guarded = inForce.length > 0 ? await describeGuarded(file, pick(fromProject, inForce)) : undefined;
  return { trusted, untrusted, ...(guarded && { guarded }), warnings: [...warnings] };
}

async function readIfThere(file: string, warnings: Set<string>): Promise<Written> {
  if (!existsSync(file)) return {};
  const { readSettingsFile } = await import("./file.ts");
  const read = await readSettingsFile(file);
  for (const warning of read.warnings) warnings.add(warning);
  return read.written;
}

function readEnv(env: Env): Written {
  const variable = (key: string): string => `WAYMARK_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
  const given = KEYS.filter((key) => key !== "mcpServers" && key !== "hooks" && env[variable(key)]?.trim());
  if (given.length === 0) return {};
  const read = (key: Key): unknown =>
    key === "headers" ? parseHeaders(env[variable(key)] ?? "", variable(key)) : env[variable(key)];
  const result = writtenSchema.safeParse(Object.fromEntries(given.map((key) => [key, read(key)])));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const name = variable(String(issue?.path[0]));
  throw new WaymarkError("invalid", visibleText(`${name} ${issue?.message}, but it is "${env[name]}".`));
}

/** Whether the project's value starts a program, redirects the model, or allows more than the user's own. */
function needsTrust(key: Key, project: Written, user: Written): boolean {
  if (project[key] === undefined) return false;
  switch (key) {
    case "model":
    case "planModel":
    case "fallbackModel":
    case "baseUrl":
      return project[key] !== user[key];
    case "headers":
      return Object.keys(project.headers ?? {}).length > 0;
    case "mcpServers":
      return Object.values(project.mcpServers ?? {}).some((server) => !server.disabled);
    case "hooks":
      return listHooks(project.hooks, true).length > 0;
    case "allow":
      return project.allow?.some((prefix) => !user.allow?.includes(prefix)) ?? false;
    // A low price would get round a budget of money.
    case "prices":
      return true;
    case "maxCost":
    case "maxMoves":
    case "maxTokens":
    case "maxMinutes":
    case "tries":
      return (project[key] ?? 0) > (user[key] ?? Infinity);
    case "require":
      return REQUIREMENTS.indexOf(project.require ?? "none") < REQUIREMENTS.indexOf(user.require ?? "none");
    case "check":
      return user.check !== undefined && project.check !== user.check;
    case "proof":
      return project.proof === false && user.proof !== false;
    case "tests":
    case "only":
    case "never":
    case "never_run":
    case "effort":
    case "planEffort":
    case "notify":
    case "wire":
    case "guided":
    case "context":
    case "instructions":
      return false;
  }
}

function merge(below: Written, above: Written): Written {
  const merged = { ...below, ...above };
  for (const key of ["allow", "tests"] as const)
    if (merged[key]) merged[key] = [...new Set([...(below[key] ?? []), ...(above[key] ?? [])])];
  if (merged.prices) merged.prices = { ...below.prices, ...above.prices };
  if (merged.mcpServers) merged.mcpServers = { ...below.mcpServers, ...above.mcpServers };
  return merged;
}

function pick(written: Written, keys: Key[]): Written {
  return Object.fromEntries(keys.filter((key) => key in written).map((key) => [key, written[key]]));
}

function toSettings(
  { only, never, never_run, mcpServers, headers, hooks, ...rest }: Written,
  env: Env,
  warnings: Set<string>,
): Settings {
  const settings: Settings = rest;
  if (headers) settings.headers = usableHeaders(headers, env, warnings);
  const servers = usableServers(mcpServers ?? {}, env, warnings);
  if (servers.length > 0) settings.mcpServers = Object.fromEntries(servers);
  return settings;
}

/** Values are shown and hashed as written: the user sees which variables a server is given, and no secret is printed. */
async function describeGuarded(file: string, values: Written): Promise<LoadedSettings["guarded"]> {
  const { mcpServers = {}, headers = {}, hooks, ...others } = values;
  const settings = [
    ...Object.entries(others).map(([key, value]) => `${key}: ${[value].flat().map(quoted).join(", ") || "(empty)"}`),
    ...describeHeaders(headers),
    ...Object.entries(mcpServers).map(([name, server]) => `MCP server ${quoted(name)} ${describeServer(server)}`),
    ...listHooks(hooks, true).map(describeHook),
  ];
  const { createHash } = await import("node:crypto");
  return { file, settings, hash: createHash("sha256").update(JSON.stringify(values)).digest("hex") };
}

function describeServer({ command, args = [], env, cwd, url, headers, oauth, disabled }: WrittenServer): string {
  if (disabled) return "is turned off";
  const given = [...Object.entries((url ? headers : env) ?? {}), ...Object.entries(oauth ?? {})].map(
    ([name, value]) => `${quoted(name)}=${quoted(value)}`,
  );
  const action = url ? `connects to ${quoted(url)}` : `runs ${[command, ...args].map(quoted).join(" ")}`;
  return [action, cwd && `in ${quoted(cwd)}`, given.length > 0 && `with ${given.join(" ")}`].filter(Boolean).join(" ");
}

/** Quoted unless it is one plain word, so that no value can pass for a further line or argument. */
function quoted(value: unknown): string {
  return /^[\w@%+=:./${}*-]+$/.test(String(value)) ? String(value) : JSON.stringify(value);
}
