import { createInterface } from "node:readline";
import type { Answer, Need } from "../session/events.ts";
import { describeNeed } from "../session/requests.ts";
import { indent, type Line, styled, tell } from "./output.ts";

/** A request, with all that the user needs in order to decide. */
export function needLines(need: Need): Line[] {
  const { question, details } = describeNeed(need);
  return [styled("bold", question), ...indent(details)];
}

/** Asks on the terminal. There is no answer if the signal aborts, or if the user ends the input. */
export async function askInPlace(need: Need, signal: AbortSignal): Promise<Answer | undefined> {
  tell("", ...needLines(need));
  const always = need.kind === "outside" ? need.prefixes : [];
  if (always.length > 0) tell(styled("dim", `"Always" lets these run outside from now on: ${always.join(", ")}`));
  const label = need.kind === "question" ? "Answer: " : `[y]es, [n]o${always.length > 0 ? ", [a]lways" : ""}: `;
  for (;;) {
    const line = await readLine(label, signal);
    if (line === undefined) return undefined;
    const answer = need.kind === "question" ? reply(line, need.options) : decision(line, always.length > 0);
    if (answer) return answer;
  }
}

function reply(line: string, options: string[] = []): Answer | undefined {
  const chosen = /^\d+$/.test(line) ? options[Number(line) - 1] : undefined;
  return line ? { approved: true, text: chosen ?? line } : undefined;
}

/** Words after a "no" go to the model. Nothing but a plain "yes" or "always" approves. */
function decision(line: string, mayAlways: boolean): Answer | undefined {
  if (/^y(es)?$/i.test(line)) return { approved: true };
  if (mayAlways && /^a(lways)?$/i.test(line)) return { approved: true, always: true };
  const refusal = /^no?(?:[\s,.:]+(.*))?$/i.exec(line);
  return refusal ? { approved: false, text: refusal[1] || undefined } : undefined;
}

function readLine(prompt: string, signal: AbortSignal): Promise<string | undefined> {
  if (signal.aborted || !process.stdin.readable) return Promise.resolve(undefined);
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt, signal });
  return new Promise((resolve) => {
    let typed: string | undefined;
    lines.once("line", (line) => {
      typed = line.trim();
      lines.close();
    });
    // While a line is read, Ctrl+C is a key and not a signal.
    lines.once("SIGINT", () => lines.close());
    lines.once("close", () => {
      if (typed === undefined) tell("");
      resolve(typed);
    });
    lines.prompt();
  });
}
