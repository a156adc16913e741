import { formatChanges } from "../plan/diff.ts";
import type { RequestBody } from "./events.ts";

/** A request in plain words: one line that asks, and the lines that the user needs in order to decide. */
export function describeRequest(request: RequestBody): { question: string; details: string[] } {
  switch (request.kind) {
    case "question":
      return { question: request.question, details: (request.options ?? []).map((option, i) => `${i + 1}. ${option}`) };
    case "amendment":
      return { question: `Accept this amendment? ${request.reason}`, details: formatChanges(request.changes) };
    case "outside":
      return {
        question: "Run this outside the sandbox?",
        details: [request.command, ...(request.why ? [request.why] : [])],
      };
    case "host":
      return { question: `Read pages from ${request.host}?`, details: [request.url] };
    case "secret":
      return { question: `Let the model read ${request.path}? It may hold secrets.`, details: [] };
    case "tool":
      return { question: `Call ${request.tool}?`, details: [JSON.stringify(request.args)] };
    case "limits":
      return { question: "Keep these changes beyond the limits? Rejecting reverts them.", details: request.files };
    case "rerun":
      return {
        question: "This step conflicts with another. Do it again? It ran these outside the sandbox:",
        details: request.commands,
      };
    case "download":
      return { question: `Download ${request.what}?`, details: [] };
    case "trust":
      return { question: `Trust these settings of ${request.file}?`, details: request.settings };
  }
}

/** The option that a number picks. A number that is itself an option stands for itself. */
export function optionNamed(text: string, options: string[] = []): string | undefined {
  return /^\d+$/.test(text) && !options.includes(text) ? options[Number(text) - 1] : undefined;
}
