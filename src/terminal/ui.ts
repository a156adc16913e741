import type { Agent, Session } from "../agent/api.ts";
import type { Wording } from "../present/tone.ts";
import type { Drawing } from "./draw/lines.ts";
import type { MenuContent } from "./menu.ts";
import type { Screen } from "./screen.ts";
import type { Thread } from "./thread.ts";

/** What a key, a menu or a slash command can do to the terminal. */
export interface Ui {
  readonly agent: Agent;
  readonly screen: Screen;
  readonly thread: Thread;
  /** The id of the step that the keys act on, while they are on the plan and not on the input. */
  selected: string | undefined;
  /** Queues the action behind earlier ones. A failure is shown to the user. */
  act(action: () => Promise<void> | void): void;
  say(text: string, options?: Partial<Omit<Wording, "text">>): void;
  show(drawing: Drawing): void;
  offer(menu: MenuContent): void;
  /** Puts a session on screen, or a new one. */
  open(session?: Session): Promise<void>;
  /** Puts text in the input, before whatever is there. */
  type(text: string): void;
  quit(code?: number): void;
}
