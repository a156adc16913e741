import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { SCROLL_UP } from "../../present/wording.ts";
import type { Answer, RequestBody } from "../../session/events.ts";
import { optionNamed } from "../../session/requests.ts";
import { exactList } from "../../text/display.ts";
import { requestLines } from "../output/event-lines.ts";
import { type Line, styled, tell } from "../output/print.ts";

const TYPE_AHEAD_MS = 50;

/** Asks on the terminal. There is no answer if the signal aborts, or if the user ends the input. */
export async function askInPlace(request: RequestBody, signal: AbortSignal): Promise<Answer | undefined> {
  await dropTypeAhead();
  if (signal.aborted) return undefined;
  const always = request.kind === "outside" ? request.prefixes : [];
  const lines = requestLines(request);
  if (always.length > 0) lines.push(styled("dim", `"Always" lets these run outside from now on: ${exactList(always)}`));
  tell("", ...lines, ...(fitsScreen(lines) ? [] : [styled("yellow", SCROLL_UP)]));
  const label = request.kind === "question" ? "Answer: " : `[y]es, [n]o${always.length > 0 ? ", [a]lways" : ""}: `;
  for (;;) {
    const line = await readLine(label, signal);
    if (line === undefined) return undefined;
    const answer = request.kind === "question" ? reply(line, request.options) : decision(line, always.length > 0);
    if (answer) return answer;
  }
}

/** Errs towards no: every character beyond Latin, Greek and Cyrillic counts as wide, and a tab as eight. */
function fitsScreen(lines: Line[]): boolean {
  const { columns, rows } = process.stderr;
  const texts = lines.flatMap((line) => (typeof line === "string" ? line : line.text).split("\n"));
  const width = (text: string): number => text.replaceAll("\t", " ".repeat(8)).replace(/[\u1100-\uffff]/g, "  ").length;
  return texts.reduce((sum, text) => sum + Math.max(1, Math.ceil(width(text) / (columns || 80))), 0) < (rows || 24);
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
