import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { ENGINE_TOOL_NAMES } from "../../engine/calls/toolbox.ts";
import type { Hook } from "../../engine/hooks/port.ts";
import type { Tool } from "../../engine/ports.ts";
import type { NamedCheck } from "../../engine/run/context.ts";
import { limitsSchema } from "../../plan/plan.ts";
import { REQUIREMENTS } from "../../session/commands.ts";
import { EFFORTS } from "../../session/effort.ts";
import type { AgentStore } from "../../store/common.ts";
import type { Env } from "../../system/env.ts";
import { WaymarkError } from "../../text/errors.ts";
import { PROJECT_TOOLS } from "../../tools/index.ts";
import type { AgentOptions } from "../api.ts";
import { adaptCheck, adaptTool } from "../custom-tools.ts";
import type { KeptProject } from "../moved-project.ts";
import { stateFolder } from "../settings/folders.ts";
import { hooksSchema, listHooks } from "../settings/hooks.ts";
import { requireValid } from "./require-valid.ts";
import { keySchema, openAgentStore } from "./store-choice.ts";

/** What is fixed for an agent's life. */
export interface AgentConfig {
  options: AgentOptions;
  env: Env;
  /** The project's real path. */
  root?: string;
  /** The state folder. */
  state: string;
  store: AgentStore;
  /** Set where the store's key is the project's path. */
  kept?: KeptProject;
  /** The caller's own tools. */
  tools: Tool[];
  /** The names of those and of the built-in tools, which no MCP tool may take. */
  toolNames: string[];
  checks: Map<string, NamedCheck>;
  /** Those of the options. */
  hooks: Hook[];
}

const amount = z.number().int().positive().optional();
const rate = z.number().nonnegative();

/** Checked where it is used. */
const given = z.unknown().optional();

/** Strict, so that a misspelt limit or budget is not passed over. */
const optionsSchema = z.strictObject({
  model: given,
  planModel: given,
  fallbackModel: given,
  tools: z.array(given).optional(),
  checks: given,
  mcpServers: given,
  hooks: hooksSchema.optional(),
  buffers: given,
  env: given,
  effort: z.enum(EFFORTS).optional(),
  planEffort: z.enum(EFFORTS).optional(),
  baseUrl: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  instructions: z.string().optional(),
  project: z.string().optional(),
  key: keySchema.optional(),
  settings: z.boolean().optional(),
  yes: z.boolean().optional(),
  attended: z.boolean().optional(),
  wire: z.enum(["tools", "schema"]).optional(),
  context: amount,
  prices: z
    .record(
      z.string(),
      z.strictObject({ input: rate, output: rate, cacheRead: rate.optional(), cacheWrite: rate.optional() }),
    )
    .optional(),
  maxMoves: amount,
  maxTokens: amount,
  maxMinutes: z.number().positive().optional(),
  maxCost: z.number().positive().optional(),
  tries: amount,
  guided: z.boolean().optional(),
  require: z.enum(REQUIREMENTS).optional(),
  check: z.string().trim().min(1).optional(),
  commit: z.boolean().optional(),
  proof: z.boolean().optional(),
  tests: z.array(z.string().trim().min(1)).optional(),
  limits: limitsSchema.omit({ outside: true }).strict().optional(),
  allow: z.array(z.string().trim().min(1)).optional(),
  store: z.string().min(1).optional(),
  runOn: z.enum(["sender", "workers"]).optional(),
} satisfies Record<keyof AgentOptions, z.ZodType>);

export function configure(options: AgentOptions): AgentConfig {
  requireValid("option", optionsSchema, options);
  const env = options.env ?? process.env;
  const root = options.project === undefined ? undefined : projectFolder(options.project);
  const state = stateFolder(env);
  const tools = (options.tools ?? []).map(adaptTool);
  const toolNames = [...ENGINE_TOOL_NAMES, ...[...(root ? PROJECT_TOOLS : []), ...tools].map(({ name }) => name)];
  requireUniqueNames(toolNames);
  const checks = new Map(Object.entries(options.checks ?? {}).map(([name, check]) => [name, adaptCheck(check)]));
  const hooks = ownHooks(options);
  const { store, kept } = openAgentStore(options, root, state);
  return { options, env, root, state, store, kept, tools, toolNames, checks, hooks };
}

function ownHooks({ hooks: written, project }: AgentOptions): Hook[] {
  const ignored = new Set<string>();
  const hooks = listHooks(written && hooksSchema.parse(written), false, ignored);
  const [problem] = hooks.length > 0 && project === undefined ? ["Hooks need a project to run in."] : ignored;
  if (problem) throw new WaymarkError("invalid", `Wrong option: ${problem}`);
  return hooks;
}

function projectFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new WaymarkError("invalid", `The project ${resolve(path)} is not a folder.`);
}

function requireUniqueNames(names: string[]): void {
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new WaymarkError("invalid", `There is a tool named ${twice} already. Give yours another name.`);
}
