import type { ModelHooks } from "../../engine/ports.ts";

export type PieceType = "text" | "thought";

/** Shows the user one request's reply as it comes. */
export class LiveReply {
  private readonly shown = new Set<PieceType>();

  constructor(private readonly hooks: ModelHooks) {}

  show(type: PieceType, text: string): void {
    if (!text || this.hooks.signal.aborted) return;
    this.shown.add(type);
    this.hooks.live({ type, text });
  }

  /** Takes back what a failed try has shown. */
  restart(): void {
    if (!this.hooks.signal.aborted) for (const type of this.shown) this.hooks.live({ type, text: "", restart: true });
    this.shown.clear();
  }
}
