import type { Hook } from "../../engine/hooks/port.ts";
import { addLimits } from "../../plan/limits/merge.ts";
import type { GivenLimits } from "../../session/commands.ts";
import type { AgentOptions } from "../api.ts";
import type { AgentConfig } from "../runtime/config.ts";
import type { LoadedSettings, Settings } from "./load.ts";

/** The options over the settings. Limits take nothing's place, so each source's are kept as a set. */
export type OptionsInForce = Omit<AgentOptions, "limits"> & { limitSets: GivenLimits[]; hookList?: Hook[] };

/** The options over the settings, as far as those are trusted now. */
export async function settingsInForce(config: AgentConfig): Promise<OptionsInForce> {
  return (await settingsForRun(config)).resolve(false);
}

/** The settings as a run finds them, before it has asked for trust. */
export interface RunSettings {
  warnings: string[];
  /** The project's settings that need the user's trust, and do not have it yet. */
  untrusted?: LoadedSettings["guarded"];
  /** The options over the settings. `approved` is the user's answer about the untrusted ones, which is then kept. */
  resolve(approved: boolean): Promise<OptionsInForce>;
}

export async function settingsForRun(config: AgentConfig): Promise<RunSettings> {
  const loaded = await load(config);
  const untrusted = (await isTrusted(config, loaded)) ? undefined : loaded.guarded;
  return {
    warnings: loaded.warnings,
    untrusted,
    async resolve(approved) {
      if (untrusted && approved) await config.store.set(trustKey(config), untrusted.hash);
      return merge(untrusted && !approved ? loaded.untrusted : loaded.trusted, config.options);
    },
  };
}

async function load({ options, root, env }: AgentConfig): Promise<LoadedSettings> {
  if (!options.settings) return { trusted: {}, untrusted: {}, warnings: [] };
  return (await import("./load.ts")).loadSettings(root, env);
}

async function isTrusted(config: AgentConfig, { guarded }: LoadedSettings): Promise<boolean> {
  return !guarded || (await config.store.get(trustKey(config))) === guarded.hash;
}

function trustKey({ root }: AgentConfig): string {
  return `trusted settings of ${root}`;
}

/** An option takes the place of a setting, except for those that add up. */
function merge(settings: Settings, { limits, ...options }: AgentOptions): OptionsInForce {
  return {
    ...settings,
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
    limitSets: addLimits(settings.limitSets ?? [], [limits]),
    allow: [...new Set([...(settings.allow ?? []), ...(options.allow ?? [])])],
    tests: [...(settings.tests ?? []), ...(options.tests ?? [])],
    prices: { ...settings.prices, ...options.prices },
    mcpServers: { ...settings.mcpServers, ...options.mcpServers },
  };
}
