import { matchesKey } from "@earendil-works/pi-tui";
import type { Agent, Session } from "../agent/api.ts";
import { typedCommand } from "../present/choices.ts";
import { parseSlash, takerOf } from "../present/slash-commands.ts";
import type { Wording } from "../present/tone.ts";
import type { TranscriptItem } from "../present/transcript.ts";
import type { AgentEvent, Mode, UserRequest } from "../session/events.ts";
import { messageOf } from "../text/errors.ts";
import { editPlan } from "./actions/external-editor.ts";
import { offerStart, pressOnStep, selectSteps } from "./actions/plan.ts";
import { requestMenu } from "./actions/requests.ts";
import { offerUnfinished, recentMessages } from "./actions/session.ts";
import { ShellCommands, shellCommandIn } from "./actions/shell-command.ts";
import { allSlashes, OWN_NAMES, runSlash } from "./actions/slash-commands.ts";
import { completion } from "./completion.ts";
import { Conversation } from "./conversation.ts";
import { type Dock, drawDock, drawFarewell } from "./draw/layout.ts";
import { cut, type Drawing, drawWording } from "./draw/lines.ts";
import { Activity, drawWelcome } from "./draw/status.ts";
import { Input } from "./input.ts";
import { Menu, type MenuContent } from "./menu.ts";
import type { Screen } from "./screen.ts";
import { Thread } from "./thread.ts";
import type { Ui } from "./ui.ts";

const NEXT_MODE: Record<Mode, Mode> = { chat: "plan", plan: "agent", agent: "chat" };
/** Below this, lines are cut rather than laid out. */
const LEAST_WIDTH = 20;
const NO_MODEL = "No model is set up. Your first message offers to download a local one, or /model chooses another.";

/** What is on screen, and where each key goes. */
export class App implements Ui {
  thread: Thread;
  selected: string | undefined;
  private readonly input: Input;
  private readonly activity = new Activity();
  private readonly requestMenus = new WeakMap<UserRequest, Menu>();
  private readonly shell = new ShellCommands();
  private conversation = new Conversation();
  private offered?: Menu;
  private defaultModel?: string;
  private efforts?: Awaited<ReturnType<Agent["efforts"]>>;
  private actions = Promise.resolve();
  private leaving: "asked" | "now" | undefined;

  constructor(
    readonly agent: Agent,
    readonly screen: Screen,
    private readonly project: string,
    readonly quit: (code?: number) => void,
  ) {
    const completer = completion(
      () => allSlashes(agent),
      (query, limit) => agent.findPaths(query, limit),
    );
    this.input = new Input(screen.tui, completer, (text) => this.submit(text));
    this.thread = this.newThread();
  }

  /** Whether something moves on screen. */
  get busy(): boolean {
    return this.thread.view.running || this.shell.running;
  }

  start(task?: string): void {
    this.show((width) => drawWelcome(this.project, width));
    this.act(async () => {
      const sessions = await this.agent.sessions();
      if (!task) await offerUnfinished(this, sessions);
      if (!this.input.empty) this.offered = undefined;
      for await (const text of recentMessages(this.agent, sessions)) this.input.remember(text);
    });
    // It is a message whatever it starts with, as on the command line.
    if (task) this.act(() => this.sendOrGiveBack(task, () => this.thread.send({ type: "message", text: task })));
    this.findEfforts();
    void this.attempt(async () => {
      const { current, ready } = await this.agent.models();
      this.defaultModel = current;
      if (!ready) this.say(NO_MODEL, { tone: "warning" });
    });
  }

  /** Closes the agent and the session. Later frames hold only what should stay in the terminal. */
  async close(): Promise<void> {
    this.leaving = "now";
    await this.shell.stop();
    await this.agent.close();
    this.thread.close();
  }

  act(action: () => Promise<void> | void): void {
    this.actions = this.actions.then(() => this.attempt(action));
  }

  say(text: string, { tone = "plain", details = [] }: Partial<Wording> = {}): void {
    this.show((width) => drawWording({ text, tone, details }, width));
  }

  show(drawing: Drawing): void {
    this.conversation.note(drawing, this.thread.items);
    this.screen.redraw();
  }

  offer(menu: MenuContent): void {
    this.offered = new Menu(menu);
  }

  type(text: string): void {
    this.input.prepend(text);
  }

  async open(session?: Session): Promise<void> {
    const left = this.thread;
    const thread = this.newThread();
    if (session) await thread.open(session);
    left.close();
    thread.parallel = left.parallel;
    this.thread = thread;
    this.conversation = new Conversation();
    this.offered = undefined;
    this.selected = undefined;
    this.findEfforts();
    if (!session) this.show((width) => drawWelcome(this.project, width));
    if (left.view.running) this.say("The session that you left is still running. /sessions leads back to it.");
  }

  press(key: string): void {
    const again = this.leaving === "asked";
    if (this.leaving === "now") return;
    this.leaving = undefined;
    if (matchesKey(key, "ctrl+c")) this.cancel(again);
    else if (matchesKey(key, "ctrl+d") && this.input.empty) this.quit();
    else if (matchesKey(key, "ctrl+z")) this.act(() => this.screen.suspend());
    else if (matchesKey(key, "ctrl+l")) this.screen.repaint();
    else if (matchesKey(key, "ctrl+o")) this.conversation.toggleOutput();
    else if (matchesKey(key, "shift+tab")) this.closeMenuAndAct(() => this.cycleMode());
    else if (matchesKey(key, "ctrl+g")) this.closeMenuAndAct(() => editPlan(this));
    else if (matchesKey(key, "ctrl+p")) this.atOnce(() => selectSteps(this));
    else if (matchesKey(key, "escape") && !this.input.completing) this.escape();
    else if (!this.pressOnMenu(key)) this.pressBelowMenu(key);
  }

  draw(columns: number): string[] {
    const width = Math.max(columns, LEAST_WIDTH);
    const { view, items } = this.thread;
    const { rows, attention } = this.screen;
    attention.show(view);
    const above = this.conversation.draw(items, width);
    const below = this.leaving === "now" ? drawFarewell(view, width, rows) : drawDock(this.dock(), width, rows);
    const fitted = (lines: string[]): string[] => lines.map((line) => cut(line, columns));
    return (width === columns ? above : fitted(above)).concat(fitted(below));
  }

  private dock(): Dock {
    const { view, items } = this.thread;
    return {
      view,
      activity: this.activity,
      selected: this.onSteps() ? this.selected : undefined,
      planAbove: this.offered !== undefined && items.slice(-2).some(isNewPlan),
      menu: this.menu(),
      input: this.input,
      model: view.model ?? this.defaultModel,
      effort: this.efforts?.[view.mode],
      hint: this.leaving === "asked" ? "Press ctrl+c again to leave" : this.shell.status(),
    };
  }

  private menu(): Menu | undefined {
    const [request] = this.thread.view.requests;
    if (this.offered || !request) return this.offered;
    if (!this.requestMenus.has(request)) this.requestMenus.set(request, requestMenu(this, request));
    return this.requestMenus.get(request);
  }

  private onSteps(): boolean {
    return this.thread.view.plan?.steps.some((step) => step.id === this.selected) ?? false;
  }

  /** Whether a menu handled the key. A request's menu leaves alone the keys meant for the input or the steps. */
  private pressOnMenu(key: string): boolean {
    const menu = this.input.empty && !this.onSteps() ? this.menu() : this.offered;
    if (!menu || !matchesKey(key, "enter")) return menu?.move(key) ?? false;
    const item = menu.selected;
    this.closeMenuAndAct(() => item?.pick?.());
    return true;
  }

  private pressBelowMenu(key: string): void {
    if (this.onSteps()) {
      if (!this.offered) this.act(() => pressOnStep(this, key));
      return;
    }
    this.input.press(key);
    if (!this.input.empty) this.offered = undefined;
  }

  private escape(): void {
    if (this.offered) this.offered = undefined;
    else if (this.onSteps()) this.selected = undefined;
    else if (this.shell.running) void this.shell.stop();
    else if (this.thread.view.running) this.atOnce(() => this.thread.send({ type: "interrupt" }));
  }

  private cancel(again: boolean): void {
    if (again) this.quit();
    else if (!this.input.empty) this.input.clear();
    else {
      this.escape();
      this.leaving = "asked";
    }
  }

  private cycleMode(): Promise<void> {
    return this.thread.send({ type: "mode", mode: NEXT_MODE[this.thread.view.mode] });
  }

  /** Acts on what was on screen when Enter was pressed. Text that is refused goes back into the input. */
  private submit(text: string): void {
    const command = typedCommand(text, this.thread.view);
    const slash = parseSlash(text);
    const shellCommand = shellCommandIn(text);
    const custom = typedCommand(text, { plan: this.thread.view.plan, requests: [] });
    this.act(async () => {
      this.offered = undefined;
      await this.sendOrGiveBack(slash ? "" : text, async () => {
        if (shellCommand !== undefined) return this.shell.run(this, shellCommand);
        const taker = await takerOf(text, OWN_NAMES, () => this.agent.commands());
        if (slash && taker === "face") await runSlash(this, slash);
        else await this.thread.send(taker === "custom" ? custom : command);
      });
    });
  }

  private async sendOrGiveBack(text: string, send: () => Promise<void>): Promise<void> {
    try {
      await send();
    } catch (error) {
      if (text) this.type(text);
      throw error;
    }
  }

  /** Settings that are wrong are reported by the choice of model. */
  private findEfforts(): void {
    void this.attempt(async () => {
      this.efforts = await this.agent.efforts(this.thread.id).catch(() => undefined);
    });
  }

  /** Acts, and closes the menu that was on offer. */
  private closeMenuAndAct(action: () => Promise<void> | void): void {
    this.offered = undefined;
    this.act(action);
  }

  /** Runs the action without queueing it: for an interruption, or a change of where the next key goes. */
  private atOnce(action: () => Promise<void> | void): void {
    this.offered = undefined;
    void this.attempt(action);
  }

  private async attempt(action: () => Promise<void> | void): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.fail(error);
    }
    this.screen.redraw();
  }

  private fail(error: unknown): void {
    this.say(messageOf(error), { tone: "bad" });
  }

  private newThread(): Thread {
    return new Thread(this.agent, {
      event: (event, past) => this.take(event, past),
      failure: (error) => this.fail(error),
    });
  }

  private take(event: AgentEvent, past: boolean): void {
    this.activity.take(event);
    if (past) {
      if (event.type === "message") this.input.remember(event.text);
      return;
    }
    this.screen.attention.take(event, this.thread.view);
    if (event.type === "effort") this.findEfforts();
    if (event.type === "run_started") this.offered = undefined;
    const planned = event.type === "run_ended" && event.outcome === "planned";
    if (planned && this.thread.view.plan && this.input.empty && !this.onSteps()) offerStart(this);
    this.screen.redraw();
  }
}

function isNewPlan(item: TranscriptItem): boolean {
  return item.kind === "milestone" && item.event.type === "plan" && item.event.fresh;
}
