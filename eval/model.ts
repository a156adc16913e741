import { stateFolder } from "../src/agent/settings/folders.ts";
import { tell } from "../src/cli/output/print.ts";
import type { Model } from "../src/engine/ports.ts";
import { createModel } from "../src/models/index.ts";
import { WaymarkError } from "../src/text/errors.ts";
import { english } from "../src/text/messages/index.ts";
import type { Flags } from "./flags.ts";

/** Makes the model ready once for all trials, since it may hold loaded weights, and closes it after them. */
export async function withModel(
  { model: name, baseUrl, wire, context, yes = false }: Pick<Flags, "model" | "baseUrl" | "wire" | "context" | "yes">,
  signal: AbortSignal,
  use: (model: Model) => Promise<void>,
): Promise<void> {
  const model = createModel(name, { baseUrl, wire, context, env: process.env, state: stateFolder(process.env) });
  try {
    await prepare(model, yes, signal);
    await use(model);
  } finally {
    await model.close();
  }
}

async function prepare(model: Model, mayDownload: boolean, signal: AbortSignal): Promise<void> {
  if (mayDownload) tell(`Preparing ${model.id}. A first download may take a while.`);
  const ready = await model.prepare({ signal, live: () => {}, notice: (words) => tell(english(words)) }, mayDownload);
  if (ready.kind === "download") throw new WaymarkError("invalid", `Add --yes to download ${ready.what}.`);
  if (ready.kind === "failure") throw new WaymarkError("invalid", ready.message);
}
