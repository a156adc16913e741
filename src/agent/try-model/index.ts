import type { ConnectedModel } from "../../models/backend.ts";
import { createModel, setupOf } from "../../models/index.ts";
import { messageOf } from "../../text/errors.ts";
import type { AgentOptions } from "../api.ts";
import type { Finding } from "../doctor.ts";
import { type AgentConfig, configure } from "../runtime/config.ts";
import { Models } from "../runtime/model-choice.ts";
import { settingsInForce } from "../settings/trust.ts";
import { exchange, type TrialOptions } from "./exchange.ts";
import { findingsOf, type Trial } from "./findings.ts";

/** `doctor --try`: makes one real move with the model that a run would use, and says what worked. */
export function tryModel(options: AgentOptions, status: (text: string) => void): Promise<Finding[]> {
  return tryUsual(options, status).catch((error) => [{ name: "Model", status: "problem", summary: messageOf(error) }]);
}

async function tryUsual(options: AgentOptions, status: (text: string) => void): Promise<Finding[]> {
  const config = configure(options);
  const settings = await settingsInForce(config).finally(() => config.store.close());
  return findingsOf(await runTrial(config, settings, { status }));
}

/** Tries the model that these settings give. `connected` stands in for the stored one. */
export async function runTrial(
  config: Pick<AgentConfig, "env" | "state" | "options">,
  settings: AgentOptions,
  { status, signal, connected }: Pick<TrialOptions, "status" | "signal"> & { connected?: ConnectedModel },
): Promise<Trial> {
  // A run would sit out a failing server. Here the failure is the answer.
  const env = { WAYMARK_RETRIES: "0", ...config.env };
  const models = new Models({ ...config, env }, createModel, connected && (() => connected));
  try {
    const model = models.get(settings.model ?? (await models.byDefault()).model, settings);
    status(`Trying ${model.id}`);
    const made = await exchange(model, { effort: settings.effort, mayDownload: settings.yes ?? false, status, signal });
    const charging = (await model.lookUp?.()) ?? "unknown";
    return { ...made, ...setupOf(model), id: model.id, window: model.window, charging };
  } finally {
    await models.close();
  }
}
