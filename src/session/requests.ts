import { formatChangesInFull } from "../plan/diff.ts";
import { exactText, quotedText, visibleLine } from "../text/display.ts";
import type { RequestBody } from "./events.ts";

/** What the sandbox is said to have blocked, where it cannot tell a command's own sockets from the host's. */
export const LOCAL_SOCKETS = "local sockets";

export function socketsRequest(command: string): RequestBody {
  const why =
    "This needs a socket, and here the sandbox cannot tell a command's own from this machine's. Commands stay in the sandbox, but could then also use services such as Docker, which may act with your full rights, and on macOS any local port. It holds in Agent mode, until the session has a new plan.";
  return { kind: "outside", command, prefixes: [], why, sockets: true };
}

/**
 * A request in plain words: one line that asks, and the lines that the user needs in order to decide.
 * Nothing is cut or hidden, and a face shows all of it.
 */
export function describeRequest(request: RequestBody): { question: string; details: string[] } {
  switch (request.kind) {
    case "question":
      return {
        question: request.question,
        details: (request.options ?? []).map((option, i) => `${i + 1}. ${visibleLine(option)}`),
      };
    case "amendment":
      return {
        question: `Accept this amendment? ${visibleLine(request.reason)}`,
        details: formatChangesInFull(request.changes),
      };
    case "outside":
      return {
        question: request.sockets ? "Let commands use local sockets, for this plan?" : "Run this outside the sandbox?",
        details: [exactText(request.command), ...(request.why ? [quotedText(request.why)] : [])],
      };
    case "host":
      return { question: `Read pages from ${exactText(request.host)}?`, details: [exactText(request.url)] };
    case "secret":
      return { question: `Let the model read ${exactText(request.path)}? It may hold secrets.`, details: [] };
    case "tool":
      return { question: `Call ${exactText(request.tool)}?`, details: [exactText(JSON.stringify(request.args ?? {}))] };
    case "limits":
      return {
        question: "Keep these changes beyond the limits? Rejecting reverts them.",
        details: request.files.map(exactText),
      };
    case "rerun":
      return {
        question: "This step conflicts with another. Do it again? It ran these outside the sandbox:",
        details: request.commands.map(exactText),
      };
    case "download":
      return { question: `Download ${exactText(request.what)}?`, details: [] };
    case "trust":
      return {
        question: `Trust these settings of ${exactText(request.file)}?`,
        details: request.settings.map(exactText),
      };
  }
}

/** The option that a number picks. A number that is itself an option stands for itself. */
export function optionNamed(text: string, options: string[] = []): string | undefined {
  return /^\d+$/.test(text) && !options.includes(text) ? options[Number(text) - 1] : undefined;
}
