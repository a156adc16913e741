import { isKeyRelease, ProcessTerminal, setCapabilities, TUI } from "@earendil-works/pi-tui";
import type { Attention } from "./attention.ts";
import type { Drawing } from "./draw/lines.ts";

/** Owns the terminal, and gives it back as it was however the process ends. */
export class Screen {
  readonly tui = new TUI(new ProcessTerminal());
  /** Whether another program has the terminal for now. */
  lent = false;
  private taken = false;
  private onDrawn?: () => void;

  constructor(readonly attention: Attention) {}

  get rows(): number {
    return this.tui.terminal.rows;
  }

  open(draw: Drawing, press: (key: string) => void): void {
    // A link shows its address: a model must not be able to hide one behind other words.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });
    this.tui.addChild({
      invalidate: () => {},
      render: (width) => {
        this.onDrawn?.();
        return draw(width);
      },
    });
    this.tui.addInputListener((key) => {
      if (!isKeyRelease(key) && !this.attention.takesInput(key)) press(key);
      this.redraw();
      return { consume: true };
    });
    // Once the terminal has hung up, reads and writes fail. SIGHUP ends the program then.
    for (const stream of [process.stdin, process.stdout]) stream.on("error", () => {});
    // The monitor runs before a crash is reported, so that the report lands in a working terminal.
    for (const end of ["uncaughtExceptionMonitor", "exit"]) process.on(end, () => this.release());
    this.take();
  }

  redraw(): void {
    this.tui.requestRender();
  }

  /** Clears the terminal and draws everything again. */
  repaint(): void {
    this.tui.requestRender(true);
  }

  /** Hands the terminal over while `use` lasts. */
  async lend<T>(use: () => Promise<T>): Promise<T> {
    this.lent = true;
    await this.drain();
    this.release();
    try {
      return await use();
    } finally {
      this.lent = false;
      this.take();
      this.repaint();
    }
  }

  /** Suspends the process. Ctrl+Z does not do that by itself in raw mode. */
  suspend(): Promise<void> {
    return this.lend(async () => {
      process.kill(0, "SIGTSTP");
    });
  }

  /** Leaves one last frame in the terminal. */
  async close(): Promise<void> {
    if (!this.taken) return;
    await new Promise<void>((resolve) => {
      this.onDrawn = resolve;
      this.redraw();
    });
    await this.drain();
    this.release();
  }

  /** Discards pending input, so that late key-release reports do not reach the next program. */
  private drain(): Promise<void> {
    this.attention.stop();
    return this.tui.terminal.drainInput(200, 20);
  }

  private take(): void {
    this.taken = true;
    this.tui.start();
    this.attention.start();
  }

  private release(): void {
    this.attention.stop();
    // The library switches on a keyboard mode from a timer, which can fire after it has stopped: so stop it again.
    (this.taken ? this.tui : this.tui.terminal).stop();
    this.taken = false;
  }
}
