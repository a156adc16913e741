import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { customSlashes, needPlan, SESSION_SLASHES, type SessionSlash, type Slash } from "../present/slash-commands.ts";
import type { Command } from "../session/commands.ts";
import type { SessionView } from "../session/view.ts";
import { WaymarkError } from "../text/errors.ts";

export const SHOW_DIFF: Slash = { name: "diff", hint: "[STEP]", description: "Show what changed" };

const SLASHES: SessionSlash[] = [
  {
    name: "implement",
    description: "Start the plan",
    command: (_, plan) => ({ type: "start", revision: needPlan(plan).revision }),
  },
  { name: "resume", description: "Go on after a stop", command: () => ({ type: "resume" }) },
  {
    name: "delete",
    description: "Delete the plan",
    command: (_, plan) => ({ type: "delete_plan", revision: needPlan(plan).revision }),
  },
  ...SESSION_SLASHES,
];

const OWN = [...SLASHES, SHOW_DIFF];
export const OWN_NAMES = OWN.map(({ name }) => name);

export function commandsUpdate(custom: Slash[]): SessionUpdate {
  // An editor lets the user type arguments only where there is a hint, and any custom command takes them.
  const others = customSlashes(custom, OWN_NAMES).map((slash) => ({ ...slash, hint: slash.hint ?? "[ARGUMENTS]" }));
  return {
    sessionUpdate: "available_commands_update",
    availableCommands: [...OWN, ...others].map(({ name, description, hint }) => ({
      name,
      description,
      input: hint ? { hint } : undefined,
    })),
  };
}

export function slashCommand({ name, argument }: { name: string; argument?: string }, view: SessionView): Command {
  const slash = SLASHES.find((candidate) => candidate.name === name);
  if (!slash) throw new WaymarkError("invalid", `There is no command /${name}.`);
  if (argument && !slash.hint) throw new WaymarkError("invalid", `/${name} takes nothing after it.`);
  return slash.command(argument, view.plan);
}
