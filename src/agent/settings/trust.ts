import { askPerson, isAnswer, stopOf } from "../../engine/consent/ask.ts";
import type { RunControl, Stop } from "../../engine/run/context.ts";
import type { AgentOptions } from "../api.ts";
import type { AgentConfig } from "../runtime/config.ts";
import type { LoadedSettings, Settings } from "./load.ts";

/** The options over the settings, as far as those are trusted now. */
export async function settingsInForce(config: AgentConfig): Promise<AgentOptions> {
  const loaded = await load(config);
  return merge(loaded[(await isTrusted(config, loaded)) ? "trusted" : "untrusted"], config.options);
}

/** The same for a run, which first asks about project settings that the user has not yet trusted. */
export async function settingsForRun(config: AgentConfig, run: RunControl): Promise<AgentOptions | Stop> {
  const loaded = await load(config);
  await run.commit(loaded.warnings.map((text) => ({ type: "notice", level: "warning", text })));
  if (!loaded.guarded || (await isTrusted(config, loaded))) return merge(loaded.trusted, config.options);
  const { file, settings, hash } = loaded.guarded;
  const reply = await askPerson(run, `trust ${hash}`, { kind: "trust", file, settings });
  if (!isAnswer(reply)) return stopOf(reply) ?? { outcome: "paused" };
  if (reply.approved) await config.store.set(trustFact(config), hash);
  return merge(reply.approved ? loaded.trusted : loaded.untrusted, config.options);
}

async function load({ options, root, env }: AgentConfig): Promise<LoadedSettings> {
  if (!options.settings) return { trusted: {}, untrusted: {}, warnings: [] };
  return (await import("./load.ts")).loadSettings(root, env);
}

async function isTrusted(config: AgentConfig, { guarded }: LoadedSettings): Promise<boolean> {
  return !guarded || (await config.store.get(trustFact(config))) === guarded.hash;
}

function trustFact({ root }: AgentConfig): string {
  return `trusted settings of ${root}`;
}

/** An option takes the place of a setting, except for those that add up. */
function merge(settings: Settings, options: AgentOptions): AgentOptions {
  const both = (a: string[] = [], b: string[] = []): string[] => [...new Set([...a, ...b])];
  const lists = {
    only: options.limits?.only?.length ? options.limits.only : (settings.limits?.only ?? []),
    never: both(settings.limits?.never, options.limits?.never),
    never_run: both(settings.limits?.never_run, options.limits?.never_run),
  };
  const limits = Object.entries(lists).filter(([, list]) => list.length > 0);
  return {
    ...settings,
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
    limits: limits.length > 0 ? Object.fromEntries(limits) : undefined,
    allow: both(settings.allow, options.allow),
    mcpServers: { ...settings.mcpServers, ...options.mcpServers },
  };
}
