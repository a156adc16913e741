import type { Session } from "../../agent/api.ts";
import type { UserRequest } from "../../session/events.ts";
import { messageOf } from "../../text/errors.ts";
import { tell, warning } from "../output/print.ts";
import type { Progress } from "../output/progress.ts";

/** Puts a session's open requests to the user on the terminal, one at a time. */
export class Asker {
  #open: UserRequest[] = [];
  #asking: { id: string; withdraw: AbortController } | undefined;
  readonly #asked = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly progress: Progress,
  ) {}

  /** Takes the requests that are open now. One that was answered elsewhere, in the panel say, loses its prompt. */
  update(open: UserRequest[]): void {
    this.#open = open;
    const asking = this.#asking;
    if (asking) {
      if (!open.some(({ id }) => id === asking.id)) asking.withdraw.abort();
      return;
    }
    const next = open.find(({ id }) => !this.#asked.has(id));
    if (next) void this.#ask(next);
  }

  async #ask(request: UserRequest): Promise<void> {
    const withdraw = new AbortController();
    this.#asking = { id: request.id, withdraw };
    this.#asked.add(request.id);
    try {
      const answer = await this.progress.makeRoomFor(async () =>
        (await import("./prompt.ts")).askInPlace(request, withdraw.signal),
      );
      if (answer) await this.session.send({ type: "answer", request: request.id, ...answer });
      else if (!withdraw.signal.aborted) await this.#interrupt();
    } catch (error) {
      tell(warning(messageOf(error)));
      this.#asked.delete(request.id);
    }
    this.#asking = undefined;
    this.update(this.#open);
  }

  async #interrupt(): Promise<void> {
    for (const { id } of this.#open) this.#asked.add(id);
    await this.session.send({ type: "interrupt" });
  }
}
