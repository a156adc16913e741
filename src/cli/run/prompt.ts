import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, RequestBody } from "../../session/events.ts";
import { optionNamed } from "../../session/requests.ts";
import { requestLines } from "../output/event-lines.ts";
import { styled, tell } from "../output/print.ts";

const TYPE_AHEAD_MS = 50;

/** Asks on the terminal. There is no answer if the signal aborts, or if the user ends the input. */
export async function askInPlace(request: RequestBody, signal: AbortSignal): Promise<Answer | undefined> {
  await dropTypeAhead();
  if (signal.aborted) return undefined;
  tell("", ...requestLines(request));
  const always = request.kind === "outside" ? request.prefixes : [];
  if (always.length > 0) tell(styled("dim", `"Always" lets these run outside from now on: ${always.join(", ")}`));
  const label = request.kind === "question" ? "Answer: " : `[y]es, [n]o${always.length > 0 ? ", [a]lways" : ""}: `;
  for (;;) {
    const line = await readLine(label, signal);
    if (line === undefined) return undefined;
    const answer = request.kind === "question" ? reply(line, request.options) : decision(line, always.length > 0);
    if (answer) return answer;
  }
}

/** Discards input that was typed before the request was shown, so that it cannot answer it. */
async function dropTypeAhead(): Promise<void> {
  const drop = (): void => {};
  process.stdin.setRawMode(true).on("data", drop).resume();
  await sleep(TYPE_AHEAD_MS);
  process.stdin.off("data", drop).pause().setRawMode(false);
}

function reply(line: string, options: string[] | undefined): Answer | undefined {
  return line ? { approved: true, text: optionNamed(line, options) ?? line } : undefined;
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
