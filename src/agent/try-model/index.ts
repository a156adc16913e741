import { createModel, defaultModel, setupOf } from "../../models/index.ts";
import { messageOf } from "../../text/errors.ts";
import type { AgentOptions } from "../api.ts";
import type { Finding } from "../doctor.ts";
import { configure } from "../runtime/config.ts";
import { Models } from "../runtime/model-choice.ts";
import { settingsInForce } from "../settings/trust.ts";
import { exchange } from "./exchange.ts";
import { findingsOf } from "./findings.ts";

/** `doctor --try`: makes one real move with the model that a run would use, and says what worked. */
export function tryModel(options: AgentOptions, status: (text: string) => void): Promise<Finding[]> {
  return trial(options, status).catch((error) => [{ name: "Model", status: "problem", summary: messageOf(error) }]);
}

async function trial(options: AgentOptions, status: (text: string) => void): Promise<Finding[]> {
  const config = configure(options);
  const settings = await settingsInForce(config).finally(() => config.store.close());
  // A run would sit out a failing server. Here the failure is the answer.
  const models = new Models({ ...config, env: { WAYMARK_RETRIES: "0", ...config.env } }, createModel);
  try {
    const model = models.get(settings.model ?? (await defaultModel(config.env)).model, settings);
    status(`Trying ${model.id}`);
    const made = await exchange(model, { effort: settings.effort, mayDownload: settings.yes ?? false, status });
    const charging = (await model.lookUp?.()) ?? "unknown";
    return findingsOf({ ...made, ...setupOf(model), id: model.id, window: model.window, charging });
  } finally {
    await models.close();
  }
}
