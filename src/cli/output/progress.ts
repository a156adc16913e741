import { stepNumber } from "../../plan/steps.ts";
import { HeldChanges } from "../../present/held-changes.ts";
import { describeChanges, VERIFYING } from "../../present/proof.ts";
import { gistOfThoughts } from "../../present/thoughts.ts";
import { liveUsage } from "../../present/usage.ts";
import { type AgentEvent, type Call, isStored, type LiveEvent, type SessionEvent } from "../../session/events.ts";
import type { SessionView } from "../../session/view.ts";
import { quotedText, visibleLine, visibleText } from "../../text/display.ts";
import { describeCall, eventLines, wordingLines } from "./event-lines.ts";
import { indent, isLive, type Line, styled, tell } from "./print.ts";
import { StatusLine } from "./status-line.ts";

const BAR_WIDTH = 20;

export interface ProgressOptions {
  /** `false` leaves out changes of finished steps' marks, for a command whose result says the same. */
  marks?: boolean;
  /** Print the model's thoughts whole, where one line would stand for them. */
  thoughts?: boolean;
}

/** Draws a run on stderr. On a terminal it also shows what is under way, and streams a Chat answer to stdout. */
export class Progress {
  /** Whether the answer has already been printed, piece by piece. */
  streamed = false;
  readonly #status = new StatusLine();
  readonly #calls = new Map<string, Call>();
  readonly #changes = new HeldChanges();
  #reply = "";
  /** The thoughts before the reply under way. They are told early where that reply is streamed. */
  #thoughts = { text: "", told: false };
  #lastStep: string | undefined;
  #lastTenth: number | undefined;
  /** Lines that wait while the user is being asked something. */
  #held: Line[] | undefined;

  /** `waiting` are the calls of an earlier run that this one may carry out. */
  constructor(
    waiting: Call[],
    private readonly options: ProgressOptions = {},
  ) {
    for (const call of waiting) this.#calls.set(call.id, call);
  }

  draw(event: AgentEvent, view: SessionView): void {
    const changes = describeChanges(this.#changes.take(event, view.running), view.plan).flatMap(wordingLines);
    if (this.options.marks !== false) this.#tell(indent(changes));
    if (isStored(event)) this.#drawStored(event, view);
    else if (event.type === "status") this.#drawStatus(event);
    else if (event.type === "thought") this.#drawThought(event);
    else if (view.mode === "chat" && isLive(process.stdout)) this.#stream(event);
    else this.#drawText(event);
  }

  /** Leaves the terminal to a prompt until it is answered. */
  async makeRoomFor<T>(prompt: () => Promise<T>): Promise<T> {
    this.#status.hide();
    const held: Line[] = [];
    this.#held = held;
    try {
      return await prompt();
    } finally {
      this.#held = undefined;
      tell(...held);
    }
  }

  close(): void {
    this.#endStream();
    this.#status.hide();
  }

  #drawStored(event: SessionEvent, view: SessionView): void {
    this.#endStream();
    this.#status.figures = liveUsage(view);
    if (event.type === "move") for (const call of event.calls) this.#calls.set(call.id, call);
    const call = "call" in event ? this.#calls.get(event.call) : undefined;
    if (event.type === "call_ended") this.#calls.delete(event.call);
    const thoughts = event.type === "move" ? this.#thoughtLines(event.thoughts) : [];
    if (event.type === "move") this.#thoughts = { text: "", told: false };
    const lines = [...thoughts, ...eventLines(event, view, call)];
    if (lines.length > 0) this.#tell([...this.#changeOfStep(event, view), ...lines]);
    if (!view.running) this.#status.hide();
    else if (!this.#held && event.type !== "extra_check") this.#status.begin(activity(event, view, call));
  }

  /** A heading for the step whose lines follow, where steps run in parallel or one is resumed. */
  #changeOfStep(event: SessionEvent, view: SessionView): Line[] {
    const step = "step" in event ? event.step : undefined;
    if (!step || step === this.#lastStep) return [];
    this.#lastStep = step;
    return event.type === "step_started" ? [] : [{ style: "bold", text: `Step ${stepNumber(view.plan, step)}:` }];
  }

  /** A pipe gets a line for each tenth of a download, and none for checks that run again. */
  #drawStatus({ text, fraction, checks }: Extract<LiveEvent, { type: "status" }>): void {
    if (checks && !this.#status.live) return;
    const tenth = fraction === undefined ? undefined : Math.floor(fraction * 10);
    if (this.#status.live) this.#show(fraction === undefined ? text : `${bar(fraction)} ${text}`);
    else if (fraction === undefined) this.#tell([text]);
    else if (tenth !== this.#lastTenth) this.#tell([`${text} (${Math.floor(fraction * 100)}%)`]);
    this.#lastTenth = tenth;
  }

  #drawThought({ text, restart }: Extract<LiveEvent, { type: "thought" }>): void {
    this.#thoughts.text = (restart ? "" : this.#thoughts.text) + text;
    if (!this.#reply) this.#show("Thinking");
  }

  #thoughtLines(text: string | undefined): Line[] {
    if (!text?.trim() || this.#thoughts.told) return [];
    this.#thoughts.told = true;
    if (!this.options.thoughts) return indent([styled("dim", `Thoughts: ${gistOfThoughts(text)}`)]);
    return indent([styled("dim", "Thoughts:"), ...indent([styled("dim", quotedText(text.trim()))])]);
  }

  #drawText({ text, restart }: Extract<LiveEvent, { type: "text" }>): void {
    this.#reply = ((restart ? "" : this.#reply) + text).slice(-200);
    this.#show(this.#reply.replace(/\s+/g, " ").slice(-Math.max(20, this.#status.room)));
  }

  #stream({ text, restart }: Extract<LiveEvent, { type: "text" }>): void {
    if (restart) this.#endStream();
    if (!text) return;
    const thoughts = this.#thoughtLines(this.#thoughts.text);
    if (thoughts.length > 0) this.#tell(thoughts);
    this.#status.hide();
    process.stdout.write(visibleText(text));
    this.#reply = text;
    this.streamed = true;
  }

  #endStream(): void {
    if (this.streamed && this.#reply && !this.#reply.endsWith("\n")) process.stdout.write("\n");
    this.#reply = "";
  }

  #show(text: string): void {
    if (!this.#held) this.#status.update(text);
  }

  #tell(lines: Line[]): void {
    if (this.#held) this.#held.push(...lines);
    else this.#status.tellAbove(lines);
  }
}

function activity(event: SessionEvent, view: SessionView, call: Call | undefined): string {
  if (view.verifying) return VERIFYING;
  if (event.type === "check_ended" && event.passed) return "Proving the work, and checking earlier steps";
  if (event.type === "check_started") return `Checking: ${visibleLine(event.check)}`;
  return event.type === "call_started" && call ? describeCall(call) : "Waiting for the model";
}

function bar(fraction: number): string {
  const filled = Math.round(Math.min(1, Math.max(0, fraction)) * BAR_WIDTH);
  return `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${Math.floor(fraction * 100)}%`;
}
