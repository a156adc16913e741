import type {
  AgentContext,
  RequestPermissionResponse,
  SessionUpdate,
  StopReason,
  ToolCallStatus,
} from "@agentclientprotocol/sdk";
import type { ModelChoices, Session } from "../agent/api.ts";
import type { Plan } from "../plan/plan.ts";
import { typedCommand } from "../present/choices.ts";
import { LiveView } from "../present/live-view.ts";
import { describeNotRechecked, slashHints } from "../present/proof.ts";
import { parseSlash, type Slash, takerOf } from "../present/slash-commands.ts";
import { describeProgress } from "../present/wording.ts";
import type { Command } from "../session/commands.ts";
import type { AgentEvent, AgentEventOf, UserRequest } from "../session/events.ts";
import { emptyView, type SessionView } from "../session/view.ts";
import { messageOf, WaymarkError } from "../text/errors.ts";
import { type Config, configOf } from "./config.ts";
import { diffMarkdown, inlineText, paragraph } from "./content.ts";
import { type Permission, permissionFor, permissionToImplement } from "./permissions.ts";
import type { Prompt } from "./prompt.ts";
import { commandsUpdate, OWN_NAMES, SHOW_DIFF, slashCommand } from "./slash-commands.ts";
import { Narrator, planUpdate } from "./updates.ts";

type RunEnded = AgentEventOf<"run_ended">;

/** One session, open in an editor. A turn lasts from a prompt until the session needs the next one. */
export class Thread {
  private readonly live: LiveView;
  private readonly narrator: Narrator;
  /** The view that was last sent to the editor. Commands name its revision. */
  private told = emptyView;
  private turn?: { cancel: AbortController; over: Promise<unknown> };
  /** Whether this editor has asked for a run that has not yet ended. */
  private due = false;
  private runEnded?: RunEnded;

  constructor(
    private readonly session: Session,
    private readonly client: AgentContext,
    private readonly models: ModelChoices,
    private readonly customCommands: () => Promise<Slash[]>,
    root: string,
  ) {
    this.narrator = new Narrator(root);
    this.live = new LiveView(session, {
      event: (event, past) => this.take(event, past),
      failure: (error) => this.update(paragraph(messageOf(error))),
    });
  }

  get config(): Config {
    return configOf(this.view, this.models);
  }

  private get view(): SessionView {
    return this.live.view;
  }

  /** Replays the session so far, then keeps the editor current, whichever face changes the session. */
  async open(): Promise<void> {
    await this.live.start();
    this.told = this.view;
    if (this.view.plan) this.update(planUpdate(this.view.plan));
    const commands = commandsUpdate(await this.customCommands());
    // An editor drops updates about a session that it has not yet heard of.
    setTimeout(() => this.update(commands));
  }

  async prompt(prompt: Prompt, signal: AbortSignal): Promise<StopReason> {
    // Editors that let the user interject send the new prompt right after cancelling the old one.
    while (this.turn?.cancel.signal.aborted) await this.turn.over;
    if (this.turn) throw new WaymarkError("refused", "This session is still answering a prompt. Cancel that first.");
    const cancel = new AbortController();
    const cancelled = AbortSignal.any([cancel.signal, signal]);
    const turn = this.takeTurn(prompt, cancelled).finally(() => {
      this.turn = undefined;
    });
    this.turn = { cancel, over: turn.catch(() => {}) };
    // The protocol wants a cancelled turn answered as cancelled, whatever went wrong on the way.
    await turn.catch((error) => (cancelled.aborted ? undefined : Promise.reject(error)));
    return cancelled.aborted ? "cancelled" : "end_turn";
  }

  /** Between turns this stops a run that waits at a question, and leaves alone one that another face started. */
  async cancel(): Promise<void> {
    if (this.turn) {
      this.turn.cancel.abort();
      await this.turn.over;
    } else if (this.due) await this.interrupt();
  }

  async configure(command: Command): Promise<void> {
    const { mode } = this.view;
    await this.send(command);
    // A new mode stops a run that waits at a question. Wait for that, or the next turn would mistake it for its own
    // end.
    if (!this.turn && this.view.mode !== mode) await this.live.until(({ running }) => !running);
  }

  close(): void {
    this.live.close();
  }

  private async send(command: Command): Promise<void> {
    const before = this.runEnded;
    const runs = await this.session.send(command);
    if (runs && this.runEnded === before) this.due = true;
    await this.live.catchUp();
  }

  private async takeTurn({ text, attachments }: Prompt, cancelled: AbortSignal): Promise<void> {
    const slash = (await takerOf(text, OWN_NAMES, this.customCommands)) === "face" ? parseSlash(text) : undefined;
    if (slash?.name === SHOW_DIFF.name) {
      const diff = await this.session.diff(slash.argument);
      return this.update(paragraph(diffMarkdown(diff, this.view, slash.argument)));
    }
    const { seq, records } = this.view;
    const runEnded = (): RunEnded | undefined => (this.runEnded && this.runEnded.seq > seq ? this.runEnded : undefined);
    const command = slash ? slashCommand(slash, this.told) : this.message({ text, attachments });
    await this.sendUnlessCancelled(command, cancelled);
    await this.attend(cancelled);
    const { plan } = this.view;
    if (runEnded()?.outcome === "planned" && plan && !cancelled.aborted) await this.offerStart(plan, cancelled);
    if (cancelled.aborted) return this.interrupt();
    const { outcome, cause, reason } = runEnded() ?? {};
    if (cause === "settings" && reason) throw new WaymarkError("refused", reason);
    if (this.view.records !== records || command.type === "verify") this.tellStanding();
    // Work that failed is an answer. A run that could not go on, as on a spent quota, is an error.
    const judged =
      command.type === "verify" ||
      this.view.plan?.steps.some(({ status }) => status === "failed") ||
      this.view.records.some((record) => record.outcome === "failed" && !records.includes(record));
    if (outcome === "failed" && reason && !judged) throw new WaymarkError("refused", reason);
  }

  /** An undo runs checks before it returns, and cancelling the turn stops them. */
  private async sendUnlessCancelled(command: Command, cancelled: AbortSignal): Promise<void> {
    const sent = new AbortController();
    const stopChecks = (): void => {
      this.live
        .until(({ verifying }) => verifying === true, sent.signal)
        .then(() => !sent.signal.aborted && this.session.send({ type: "interrupt" }))
        .catch(() => {});
    };
    cancelled.addEventListener("abort", stopChecks, { signal: sent.signal });
    await this.send(command).finally(() => sent.abort());
  }

  /** Ends a turn that changed finished work: the tally, what was not checked again, and what is left to do about it. */
  private tellStanding(): void {
    const { view } = this;
    const { plan } = view;
    const tally = plan?.steps.some(({ status }) => status === "completed") ? [describeProgress(plan)] : [];
    const lines = [...tally, ...describeNotRechecked(view), ...slashHints(view)];
    if (lines.length > 0 && !view.running) this.update(paragraph(lines.map(inlineText).join("\n\n")));
  }

  /** A prompt can answer a question. Other requests are decided only through their permission requests. */
  private message({ text, attachments }: Prompt): Command {
    const requests = this.told.requests.filter(({ kind }) => kind === "question");
    const command = typedCommand(text, { plan: this.told.plan, requests });
    return command.type === "message" ? { ...command, attachments } : command;
  }

  /** Puts each request to the user, until the run has ended or waits for an answer in words. */
  private async attend(cancelled: AbortSignal): Promise<void> {
    for (;;) {
      await this.live.until(({ requests }) => requests.length > 0 || !this.busy(), cancelled);
      const request = this.view.requests.find(({ kind }) => kind !== "question");
      if (!request || cancelled.aborted || this.live.closed) return;
      await this.decide(request, cancelled);
    }
  }

  private async decide(request: UserRequest, cancelled: AbortSignal): Promise<void> {
    const open = (): boolean => this.view.requests.includes(request);
    const answer = await this.ask(permissionFor(request), open, cancelled);
    if (answer && open()) await this.send({ type: "answer", request: request.id, ...answer });
  }

  private async offerStart(plan: Plan, cancelled: AbortSignal): Promise<void> {
    const permission = permissionToImplement(plan, `implement-${this.view.seq}`);
    const { toolCallId } = permission.toolCall;
    this.update({ sessionUpdate: "tool_call", ...permission.toolCall });
    const open = (): boolean => this.view.plan !== undefined && this.view.mode === "plan";
    let status: ToolCallStatus = "failed";
    try {
      if (!(await this.ask(permission, open, cancelled))) return;
      await this.send({ type: "start", revision: plan.revision });
      status = "completed";
    } finally {
      this.update({ sessionUpdate: "tool_call_update", toolCallId, status });
    }
    await this.attend(cancelled);
  }

  /** What the user chose; `undefined` where the turn was cancelled, or another face settled the matter first. */
  private async ask<Meaning>(
    { toolCall, options }: Permission<Meaning>,
    open: () => boolean,
    cancelled: AbortSignal,
  ): Promise<Meaning | undefined> {
    const settled = new AbortController();
    const offered = options.map(({ meaning, ...option }) => option);
    const params = { sessionId: this.session.id, toolCall, options: offered };
    const reply: Promise<RequestPermissionResponse> = this.client.request("session/request_permission", params, {
      cancellationSignal: settled.signal,
    });
    const moot = this.live.until(() => !open(), AbortSignal.any([cancelled, settled.signal]));
    const response = await Promise.race([reply, moot]).finally(() => settled.abort());
    if (!response) return undefined;
    const { outcome } = response;
    const chosen = outcome.outcome === "selected" && options.find(({ optionId }) => optionId === outcome.optionId);
    if (!chosen) this.turn?.cancel.abort();
    return chosen ? chosen.meaning : undefined;
  }

  private async interrupt(): Promise<void> {
    await this.send({ type: "interrupt" });
    await this.live.until(() => !this.busy());
  }

  private busy(): boolean {
    return this.due || this.view.running;
  }

  private take(event: AgentEvent, past: boolean): void {
    const { view, told } = this;
    for (const update of this.narrator.tell(event, view)) {
      // The editor shows its own prompt already.
      if (!(this.turn && update.sessionUpdate === "user_message_chunk")) this.update(update);
    }
    if (past) return;
    if (event.type === "run_ended") {
      this.runEnded = event;
      this.due = false;
    }
    if (view.plan?.steps !== told.plan?.steps || view.plan?.revision !== told.plan?.revision) {
      this.update(planUpdate(view.plan));
    }
    if (view.mode !== told.mode) this.update({ sessionUpdate: "current_mode_update", currentModeId: view.mode });
    if (view.mode !== told.mode || view.model !== told.model || view.effort !== told.effort) {
      this.update({ sessionUpdate: "config_option_update", configOptions: this.config.configOptions });
    }
    this.told = view;
  }

  private update(update: SessionUpdate): void {
    // It fails only once the editor has gone, and that ends the program.
    this.client.notify("session/update", { sessionId: this.session.id, update }).catch(() => {});
  }
}
