import { formatChanges } from "../plan/diff.ts";
import type { Need } from "./events.ts";

/** A request in plain words: one line that asks, and the lines that the user needs in order to decide. */
export function describeNeed(need: Need): { question: string; details: string[] } {
  switch (need.kind) {
    case "question":
      return { question: need.question, details: (need.options ?? []).map((option, i) => `${i + 1}. ${option}`) };
    case "amendment":
      return { question: `Accept this amendment? ${need.reason}`, details: formatChanges(need.changes) };
    case "outside":
      return { question: "Run this outside the sandbox?", details: [need.command, ...(need.why ? [need.why] : [])] };
    case "host":
      return { question: `Read pages from ${need.host}?`, details: [need.url] };
    case "secret":
      return { question: `Let the model read ${need.path}? It may hold secrets.`, details: [] };
    case "tool":
      return { question: `Call ${need.tool}?`, details: [JSON.stringify(need.args)] };
    case "limits":
      return { question: "Keep these changes beyond the limits? Rejecting reverts them.", details: need.files };
    case "rerun":
      return {
        question: "This step conflicts with another. Do it again? It ran these outside the sandbox:",
        details: need.commands,
      };
    case "download":
      return { question: `Download ${need.what}?`, details: [] };
    case "trust":
      return { question: `Trust these settings of ${need.file}?`, details: need.settings };
  }
}
