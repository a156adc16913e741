import type { Charging, ModelFailure, ModelReply } from "../../engine/ports.ts";
import type { ModelSetup, Server } from "../../models/backend.ts";
import { shownAddress } from "../../models/http/address.ts";
import { describeCost, describeTokens } from "../../present/usage.ts";
import { addUsage, NO_USAGE } from "../../session/usage.ts";
import { visibleLine } from "../../text/display.ts";
import { count, figure, headline } from "../../text/text.ts";
import type { Finding } from "../doctor.ts";
import { type Exchange, FILE } from "./exchange.ts";

export interface Trial extends Exchange, ModelSetup {
  id: string;
  window: number;
  charging: Charging;
}

export const SMALL_WINDOW = 16_000;
const PRICE_FROM = { stated: "at your price", reported: "as the provider reports", listed: "at the list price" };

const ok = (name: string, summary: string): Finding => ({ name, status: "ok", summary });
const warning = (name: string, summary: string, ...fix: string[]): Finding => ({
  name,
  status: "warning",
  summary,
  fix,
});
const problem = (name: string, summary: string, ...fix: string[]): Finding => ({
  name,
  status: "problem",
  summary,
  fix,
});

/** Only what the trial showed: a part that it did not reach is left out. */
export function findingsOf(trial: Trial): Finding[] {
  const { id, server, first, failure } = trial;
  if (!first) return failure ? firstFailure(trial, failure) : [];
  return [
    ...(server ? [ok("Address", shownAddress(server.url)), key(server)] : []),
    ok("Model", `${id} replied in ${trial.seconds.toFixed(1)} s`),
    ok("Streaming", trial.pieces > 0 ? `Its text came in ${count(trial.pieces, "piece")}` : "The stream ended cleanly"),
    toolCall(trial, first),
    ...(trial.called ? [toolResult(trial)] : []),
    { ...ok("Wire", trial.wire), fix: trial.notices },
    ...usageAndPrice(trial, first),
    window(trial),
  ];
}

function key({ key, keyVariable, isConnected }: Server): Finding {
  const name = isConnected ? "The stored key" : keyVariable;
  return ok("Key", key ? `${name} is sent, and was not refused` : "None is set, and the request was not refused");
}

function firstFailure({ id, server, answered }: Trial, { about, message }: ModelFailure): Finding[] {
  if (about === "address" && server) return [problem("Address", shownAddress(server.url), message)];
  const reached = server && answered ? [ok("Address", shownAddress(server.url))] : [];
  if (about === "key") return [...reached, problem("Key", `Not usable for ${id}`, message)];
  return [...reached, problem("Model", about === "model" ? `${id} is not there` : `${id} gave no reply`, message)];
}

function toolCall({ called, wire }: Trial, reply: ModelReply): Finding {
  if (called) return ok("Tool call", `It asked to read ${FILE}, as it was told`);
  if (reply.truncated)
    return problem(
      "Tool call",
      "The reply was cut at the output limit",
      "Raise WAYMARK_MAX_OUTPUT_TOKENS, or lower --effort.",
    );
  const fix = wire === "tools" ? "Add --wire schema, or choose a model that calls tools." : "Choose a stronger model.";
  return problem("Tool call", `It did not ask to read ${FILE}, but ${whatItDid(reply)}`, fix);
}

export function toldTheCode({ second, code }: Trial): boolean {
  const said = second ? second.text + second.calls.map(({ input }) => input).join() : "";
  return said.replace(/[, ]/g, "").includes(code);
}

function toolResult(trial: Trial): Finding {
  const { second, failure, wire } = trial;
  const otherWire = `--wire ${wire === "tools" ? "schema" : "tools"}`;
  if (!second) return problem("Result", "The request with the tool's result failed", failure?.message ?? "");
  if (toldTheCode(trial)) return ok("Result", "It was accepted, and the model told what was in it");
  const fix = `The server may drop tool results, or the model may be too weak. Try ${otherWire}, or another model.`;
  return warning("Result", `It was accepted, but the model did not tell what was in it: it ${whatItDid(second)}`, fix);
}

function whatItDid({ text, calls: [call] }: ModelReply): string {
  const did = call ? `called ${call.name} with ${call.input}` : text.trim() ? `said "${text}"` : "said nothing";
  return headline(visibleLine(did), 160);
}

function usageAndPrice({ id, second, charging }: Trial, first: ModelReply): Finding[] {
  const usage = addUsage(first.usage, second?.usage ?? NO_USAGE);
  const counts =
    first.usage.input > 0
      ? ok("Usage", describeTokens(usage))
      : warning(
          "Usage",
          "The server counts no tokens",
          "--max-tokens and --max-cost cannot work with it: use --max-moves.",
        );
  if (charging === "free") return [counts, ok("Price", "Free")];
  if (charging !== "unknown" && usage.cost !== undefined)
    return [counts, ok("Price", `This trial cost ${describeCost(usage)}, ${PRICE_FROM[charging]}`)];
  if (charging !== "unknown" && first.usage.input === 0) return [counts];
  const fix = `For costs and --max-cost, add --price ${id}=INPUT,OUTPUT in dollars for a million tokens; 0,0 for a server of your own.`;
  return [counts, warning("Price", "Unknown", fix)];
}

function window({ window, isWindowGuessed }: Trial): Finding {
  const size = `${figure(window)} tokens`;
  if (isWindowGuessed)
    return warning("Window", `Unknown, so ${size} are assumed`, "Give the real size with --context.");
  if (window >= SMALL_WINDOW) return ok("Window", size);
  return warning(
    "Window",
    `${size}, which holds only short files`,
    "Raise --context, or the server's own limit, if the model allows.",
  );
}
