import { matchesKey } from "@earendil-works/pi-tui";
import type { Agent, Session } from "../agent/api.ts";
import { formatChanges } from "../plan/diff.ts";
import { typedAnswer } from "../session/choices.ts";
import { messageOf, WaymarkError } from "../session/errors.ts";
import type { AgentEvent, Mode, UserRequest } from "../session/events.ts";
import { parseSlash } from "../session/slash.ts";
import type { Wording } from "../session/wording.ts";
import { completion } from "./completion.ts";
import { Conversation } from "./conversation.ts";
import { drawPanel } from "./draw-plan.ts";
import { editPlan } from "./external-editor.ts";
import { Input } from "./input.ts";
import { cut, type Drawing, drawWording } from "./lines.ts";
import { Menu, type MenuContent } from "./menu.ts";
import { offerStart, pressOnStep, STEP_KEYS, selectSteps } from "./plan-actions.ts";
import { requestMenu } from "./requests.ts";
import type { Screen } from "./screen.ts";
import { offerUnfinished } from "./session-actions.ts";
import { runSlash, SLASHES } from "./slashes.ts";
import { Activity, drawFooter, drawWelcome, placeholder } from "./status.ts";
import { dim, MODE_PAINT } from "./style.ts";
import { Thread } from "./thread.ts";
import type { Ui } from "./ui.ts";

const NEXT_MODE: Record<Mode, Mode> = { chat: "plan", plan: "agent", agent: "chat" };
/** Below this, lines are cut rather than laid out. */
const LEAST_WIDTH = 20;
/** How many earlier sessions lend their messages to the input's history. */
const REMEMBERED_SESSIONS = 3;

/** What is on screen, and where each key goes. */
export class App implements Ui {
  thread: Thread;
  parallel: number | undefined;
  selected: string | undefined;
  private readonly input: Input;
  private readonly activity = new Activity();
  private readonly requestMenus = new WeakMap<UserRequest, Menu>();
  private conversation = new Conversation();
  private offered?: Menu;
  private defaultModel?: string;
  private actions = Promise.resolve();
  private leaving: "asked" | "now" | undefined;

  constructor(
    readonly agent: Agent,
    readonly screen: Screen,
    private readonly project: string,
    readonly quit: (code?: number) => void,
  ) {
    const completer = completion(SLASHES, (query, limit) => agent.findPaths(query, limit));
    this.input = new Input(screen.tui, completer, (text) => this.submit(text));
    this.thread = this.newThread();
  }

  start(): void {
    this.show((width) => drawWelcome(this.project, width));
    this.act(async () => {
      const sessions = await this.agent.sessions();
      await offerUnfinished(this, sessions);
      if (!this.input.empty) this.offered = undefined;
      for (const { id } of sessions.slice(0, REMEMBERED_SESSIONS).reverse()) {
        for await (const event of (await this.agent.openSession(id)).events({ follow: false })) {
          if (event.type === "message") this.input.remember(event.text);
        }
      }
    });
    void this.attempt(async () => {
      this.defaultModel = (await this.agent.models()).current;
    });
  }

  /** From here on, frames hold only what should stay in the terminal. */
  async close(): Promise<void> {
    this.leaving = "now";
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
    this.thread = thread;
    this.conversation = new Conversation();
    this.offered = undefined;
    this.selected = undefined;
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
    else if (matchesKey(key, "shift+tab")) this.instead(() => this.cycleMode());
    else if (matchesKey(key, "ctrl+g")) this.instead(() => editPlan(this));
    else if (matchesKey(key, "ctrl+p")) this.instead(() => selectSteps(this));
    else if (matchesKey(key, "escape") && !this.input.completing) this.escape();
    else if (!this.pressOnMenu(key)) this.pressBelowMenu(key);
  }

  draw(columns: number): string[] {
    const width = Math.max(columns, LEAST_WIDTH);
    const conversation = this.conversation.draw(this.thread.items, width);
    const above = width === columns ? conversation : conversation.map((line) => cut(line, columns));
    return above.concat(this.drawBottom(width).map((line) => cut(line, columns)));
  }

  /** It has to fit the terminal: a change to a line that has scrolled away repaints everything. */
  private drawBottom(width: number): string[] {
    const { view } = this.thread;
    const open = this.leaving !== "now";
    const menu = open ? (this.menu()?.draw(width) ?? []) : [];
    const activity = open && view.running && view.requests.length === 0 ? this.activity.draw(view, width) : [];
    const input = open ? this.drawInput(width) : [];
    const rows = Math.max(1, this.screen.rows - menu.length - activity.length - input.length - 4);
    const panel = view.plan
      ? drawPanel(view.plan, { width, rows, lookAhead: view.lookAhead, selected: this.selected })
      : [];
    const blocks = [activity, panel, menu].flatMap((block) => (block.length > 0 ? ["", ...block] : []));
    return [...(blocks.length > 0 ? blocks : [""]), ...input];
  }

  private drawInput(width: number): string[] {
    const { view } = this.thread;
    const box = this.input.draw(width, MODE_PAINT[view.mode], this.onSteps() ? undefined : placeholder(view));
    if (this.input.completing) return box;
    if (this.leaving === "asked") return [...box, "  Press ctrl+c again to leave"];
    return [...box, this.onSteps() ? `  ${dim(STEP_KEYS)}` : drawFooter(view, view.model ?? this.defaultModel, width)];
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

  /** Whether a menu took the key. It takes none while the user is typing. */
  private pressOnMenu(key: string): boolean {
    const menu = this.input.empty || this.offered ? this.menu() : undefined;
    if (!menu || !matchesKey(key, "enter")) return menu?.move(key) ?? false;
    const item = menu.selected;
    this.instead(() => item?.pick?.());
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
    // An interruption does not wait its turn.
    else if (this.thread.view.running) void this.attempt(() => this.thread.send({ type: "interrupt" }));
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
    const { plan, requests } = this.thread.view;
    const [request] = requests;
    const slash = parseSlash(text);
    this.act(async () => {
      this.offered = undefined;
      try {
        if (slash) await runSlash(this, slash);
        else if (request)
          await this.thread.send({ type: "answer", request: request.id, ...typedAnswer(request, text) });
        else await this.thread.send({ type: "message", text, revision: plan?.revision, parallel: this.parallel });
      } catch (error) {
        if (!slash) this.type(text);
        throw error;
      }
    });
  }

  /** Acts, and closes the menu that was on offer. */
  private instead(action: () => Promise<void> | void): void {
    this.offered = undefined;
    this.act(action);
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
    const changes = error instanceof WaymarkError ? (error.changes ?? []) : [];
    this.say(messageOf(error), { tone: "bad", details: formatChanges(changes) });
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
    if (event.type === "request" || event.type === "run_started") this.offered = undefined;
    if (event.type === "request") this.selected = undefined;
    const planned = event.type === "run_ended" && event.outcome === "planned";
    if (planned && this.thread.view.plan && this.input.empty && !this.onSteps()) offerStart(this);
    this.screen.redraw();
  }
}
