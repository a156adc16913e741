import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import type { ModelChoices } from "../agent/api.ts";
import { MODES } from "../present/wording.ts";
import type { Command } from "../session/commands.ts";
import { EFFORTS, isEffort } from "../session/effort.ts";
import type { Mode } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";
import { WaymarkError } from "../text/errors.ts";

export interface Config {
  modes: SessionModeState;
  configOptions: SessionConfigOption[];
}

/** The mode in both of the protocol's forms, the model and the effort. They come from the session's log, as the enforced mode does. */
export function configOf(
  { mode, model, effort }: SessionView,
  { current, available, effort: set }: ModelChoices,
): Config {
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
      {
        id: "effort",
        name: "Effort",
        category: "thought_level",
        type: "select",
        currentValue: effort ?? set ?? "auto",
        options: EFFORTS.map((value) => ({ value, name: value })),
      },
    ],
  };
}

export function configCommand(id: string, value: string | boolean): Command {
  if (id === "model" && typeof value === "string") return { type: "model", model: value };
  if (id === "effort" && isEffort(value)) return { type: "effort", effort: value };
  if (id !== "mode")
    throw new WaymarkError("invalid", `Cannot set "${id}" to ${value}. The options are mode, model and effort.`);
  if (isMode(value)) return { type: "mode", mode: value };
  throw new WaymarkError("invalid", `There is no mode "${value}". The modes are ${Object.keys(MODES).join(", ")}.`);
}

function isMode(value: string | boolean): value is Mode {
  return typeof value === "string" && Object.hasOwn(MODES, value);
}
