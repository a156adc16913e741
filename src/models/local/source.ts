import type { ModelOptions, Source } from "../backend.ts";
import type { EnvSettings } from "../env-settings.ts";
import { refOf } from "./ref.ts";

/** A model's full window can take more memory than a machine has. */
const LOCAL_WINDOW = 32_768;

export function localSource(name: string, options: ModelOptions, envSettings: EnvSettings): Source {
  const id = name ? `local/${name}` : "local";
  const ref = refOf(name);
  const settings = { ...options, context: options.context ?? LOCAL_WINDOW };
  return {
    id,
    window: LOCAL_WINDOW,
    wire: "schema",
    free: true,
    load: async () => new (await import("./backend.ts")).LocalBackend(id, ref, settings, envSettings),
  };
}
