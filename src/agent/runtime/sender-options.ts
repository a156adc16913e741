// A sender and a worker are two agents, each with options of its own. This says what becomes of both.
import { createHash } from "node:crypto";
import { REQUIREMENTS } from "../../session/commands.ts";
import type { Budget, NewEvent, SenderOptions } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import type { SessionState } from "../../session/state.ts";
import type { AgentOptions } from "../api.ts";
import { nameOf } from "./server-settings.ts";

export function budgetOf({ maxMoves, maxTokens, maxMinutes, maxCost }: AgentOptions): Budget {
  return { moves: maxMoves, tokens: maxTokens, minutes: maxMinutes, cost: maxCost };
}

/** What a sender stores with a command that workers are to carry out. */
export function senderOptions(settings: AgentOptions): SenderOptions {
  return {
    budget: budgetOf(settings),
    attended: settings.attended,
    needApproval: settings.tools?.flatMap(({ name, needsApproval }) => (needsApproval ? name : [])),
    expects: workersOptions(settings),
  };
}

/** What a worker stores as it takes a run up: its own `require` and `check`, and a warning of what the sender expects in vain. */
export function workerEvents({ runSoFar, parameters }: SessionState, settings: AgentOptions): NewEvent[] {
  if (!runSoFar?.onWorkers) return [];
  const events: NewEvent[] = [];
  const { require = "none", check } = settings;
  if (REQUIREMENTS.indexOf(require) > REQUIREMENTS.indexOf(parameters.require ?? "none"))
    events.push({ type: "worker_requires", require });
  // A sender's check is an approved one, and stays. An earlier worker's is replaced.
  if (check && !parameters.check?.approved && parameters.check?.command !== check)
    events.push({ type: "worker_requires", check: { command: check, approved: false } });

  const own = workersOptions(settings);
  const ignored = Object.entries(runSoFar.sender?.expects ?? {}).filter(([name, hash]) => own[name] !== hash);
  if (ignored.length === 0) return events;
  const names = ignored.map(([name]) => name).join(", ");
  const text = `The sender has options that this worker lacks or sets otherwise, and the worker's hold: ${names}.`;
  return [...events, notice("warning", text)];
}

/** The options that count only on a worker, as a short hash by name. Of a list or a table only the names are compared. */
function workersOptions(settings: AgentOptions): Record<string, string> {
  const plain = [
    "baseUrl",
    "wire",
    "context",
    "effort",
    "planEffort",
    "instructions",
    "yes",
    "tries",
    "guided",
  ] as const;
  const models = ["model", "planModel", "fallbackModel"] as const;
  const entries = [
    ...models.map((name) => [name, settings[name] && nameOf(settings[name])]),
    ...plain.map((name) => [name, settings[name]]),
    ...(settings.tools ?? []).map(({ name }) => [`tools.${name}`, true]),
    ...(["checks", "mcpServers", "prices", "headers"] as const).flatMap((option) =>
      Object.keys(settings[option] ?? {}).map((name) => [`${option}.${name}`, true]),
    ),
  ];
  const hashOf = (value: unknown): string => createHash("sha256").update(String(value)).digest("base64").slice(0, 8);
  return Object.fromEntries(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, hashOf(value)]])));
}
