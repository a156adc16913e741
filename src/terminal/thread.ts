import type { Agent, Session } from "../agent/api.ts";
import { LiveView, type LiveViewListener } from "../present/live-view.ts";
import { foldTranscript, type TranscriptItem } from "../present/transcript.ts";
import type { Attachment, Command } from "../session/commands.ts";
import type { AgentEvent } from "../session/events.ts";
import { emptyView, type SessionView } from "../session/view.ts";

/**
 * The session on screen. A new one is stored only when first needed, so that just opening the terminal stores nothing.
 */
export class Thread {
  /** How many independent steps may run at once, from the next command that sets a plan going. */
  parallel?: number;
  private opened?: { session: Session; live: LiveView };
  private attachments: Attachment[] = [];
  private unstored = emptyView;
  private folded: TranscriptItem[] = [];
  private readonly unfolded: AgentEvent[] = [];

  constructor(
    private readonly agent: Agent,
    private readonly listener: LiveViewListener,
  ) {}

  get id(): string | undefined {
    return this.opened?.session.id;
  }

  get view(): SessionView {
    return this.opened?.live.view ?? this.unstored;
  }

  get items(): readonly TranscriptItem[] {
    if (this.unfolded.length > 0) this.folded = foldTranscript(this.folded, this.unfolded.splice(0));
    return this.folded;
  }

  async open(session: Session): Promise<void> {
    const live = new LiveView(session, {
      failure: (error) => this.listener.failure(error),
      event: (event, past) => {
        this.unfolded.push(event);
        this.listener.event(event, past);
      },
    });
    await live.start();
    this.opened = { session, live };
  }

  /** Keeps it for the next message. */
  attach(attachment: Attachment): void {
    this.attachments.push(attachment);
  }

  /** Resolves once the view shows the command, so that the next one names the right revision. */
  async send(command: Command): Promise<void> {
    if (!this.opened && command.type === "mode") {
      this.unstored = { ...this.unstored, mode: command.mode };
      return;
    }
    const setsCourse = command.type === "start" || command.type === "resume" || command.type === "message";
    const sent = setsCourse ? { ...command, parallel: this.parallel } : command;
    await (await this.session()).send(sent.type === "message" ? { ...sent, attachments: this.attachments } : sent);
    if (sent.type === "message") this.attachments = [];
    await this.opened?.live.catchUp();
  }

  async session(): Promise<Session> {
    if (this.opened) return this.opened.session;
    const session = await this.agent.createSession();
    if (this.unstored.mode !== emptyView.mode) await session.send({ type: "mode", mode: this.unstored.mode });
    await this.open(session);
    return session;
  }

  close(): void {
    this.opened?.live.close();
  }
}
