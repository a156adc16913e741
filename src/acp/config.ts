import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import type { ModelChoices } from "../agent/api.ts";
import { MODES } from "../present/wording.ts";
import type { Command } from "../session/commands.ts";
import type { Mode } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";
import { WaymarkError } from "../text/errors.ts";

export interface Config {
  modes: SessionModeState;
  configOptions: SessionConfigOption[];
}

/** The mode in both of the protocol's forms, and the model. They come from the session's log, as the enforced mode does. */
export function configOf({ mode, model }: SessionView, { current, available }: ModelChoices): Config {
  const modes = Object.entries(MODES);
  const used = model ?? current;
  return {
    modes: { currentModeId: mode, availableModes: modes.map(([id, about]) => ({ id, ...about })) },
    configOptions: [
      {
        id: "mode",
        name: "Mode",
        category: "mode",
        type: "select",
        currentValue: mode,
        options: modes.map(([value, about]) => ({ value, ...about })),
      },
      {
        id: "model",
        name: "Model",
        category: "model",
        type: "select",
        currentValue: used,
        options: [...new Set([current, ...available, used])].map((value) => ({ value, name: value })),
      },
    ],
  };
}

export function configCommand(id: string, value: string | boolean): Command {
  if (id === "model" && typeof value === "string") return { type: "model", model: value };
  if (id !== "mode")
    throw new WaymarkError("invalid", `Cannot set "${id}" to ${value}. The options are mode and model.`);
  if (isMode(value)) return { type: "mode", mode: value };
  throw new WaymarkError("invalid", `There is no mode "${value}". The modes are ${Object.keys(MODES).join(", ")}.`);
}

function isMode(value: string | boolean): value is Mode {
  return typeof value === "string" && Object.hasOwn(MODES, value);
}
