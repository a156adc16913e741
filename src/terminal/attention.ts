import type { Settings } from "../agent/settings/load.ts";
import type { AgentEvent, Outcome } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";
import { visibleLine } from "../text/display.ts";
import { headline } from "../text/text.ts";

const REPORT_FOCUS = { on: "\x1b[?1004h", off: "\x1b[?1004l", gained: "\x1b[I", lost: "\x1b[O" };
const SAVE_TITLE = "\x1b[22;2t";
/** A terminal that cannot save a title goes back to its own when it is given an empty one. */
const RESTORE_TITLE = "\x1b]2;\x07\x1b[23;2t";
/** Whoever has pressed a key this recently, and has not left the window, is still looking. */
const LOOKING_MS = 10_000;
const LONGEST_TITLE = 60;

const ENDED: Record<Outcome, string> = {
  completed: "Done",
  planned: "Plan ready",
  failed: "Failed",
  waiting: "Needs you",
  paused: "Paused",
  interrupted: "Stopped",
};

/** Tells a user who looks elsewhere where the session stands: in the window's title, and by a desktop notice or the bell. */
export class Attention {
  private active = false;
  private title?: string;
  private away = false;
  private lastKey = Date.now();

  constructor(
    private readonly how: Settings["notify"] = "auto",
    private readonly env: NodeJS.ProcessEnv,
    private readonly write: (codes: string) => void,
  ) {}

  /** Called whenever Waymark takes the terminal. */
  start(): void {
    if (this.how === "off") return;
    this.active = true;
    this.away = false;
    this.title = undefined;
    this.write(SAVE_TITLE + REPORT_FOCUS.on);
  }

  stop(): void {
    if (this.active) this.write(REPORT_FOCUS.off + RESTORE_TITLE);
    this.active = false;
  }

  /** Takes note of any input, and says whether it was a report of the focus and no key. */
  takesInput(input: string): boolean {
    this.away = input === REPORT_FOCUS.lost;
    this.lastKey = Date.now();
    return this.away || input === REPORT_FOCUS.gained;
  }

  show(view: SessionView): void {
    const title = [...standing(view), "Waymark"].join(" · ");
    if (!this.active || title === this.title) return;
    this.title = title;
    this.write(`\x1b]2;${title}\x07`);
  }

  /** `view` already holds the event. */
  take(event: AgentEvent, view: SessionView): void {
    const calls = event.type === "request" || (event.type === "run_ended" && event.outcome !== "interrupted");
    const looking = !this.away && Date.now() - this.lastKey < LOOKING_MS;
    if (!calls || looking || !this.active || this.how === "title") return;
    // The text starts with a word, since this code has other meanings where a number follows.
    const notice = `\x1b]9;Waymark: ${standing(view).join(" · ")}\x07`;
    this.write(this.how === "auto" && showsNotices(this.env) ? notice : "\x07");
  }
}

/** Control characters are marked, so that no title can end the escape code that carries it. */
function standing({ title, plan, requests, running, outcome }: SessionView): string[] {
  const state = requests.length > 0 ? ENDED.waiting : running ? "Working" : outcome && ENDED[outcome];
  return [state ?? "", headline(visibleLine(plan?.title || title), LONGEST_TITLE)].filter(Boolean);
}

/** Other terminals ignore the code for a notice, and tmux and screen swallow it. */
function showsNotices({ TERM = "", TERM_PROGRAM = "", TMUX, STY }: NodeJS.ProcessEnv): boolean {
  return !TMUX && !STY && /iterm|wezterm|ghostty|kitty/i.test(`${TERM_PROGRAM} ${TERM}`);
}
