import pLimit from "p-limit";
import { createContext, use } from "react";
import * as z from "zod";
import { type Edit, editSchema, type Plan } from "../../src/plan/plan.ts";
import type { Command } from "../../src/session/commands.ts";
import type { Api } from "../client/api.ts";
import { follow } from "../client/follow.ts";
import { t } from "../i18n/index.ts";
import { type Draft, draftOf, withEdit } from "./draft.ts";
import { EditHistory } from "./edit-history.ts";
import { keptObservable, type Observable, observable } from "./observable.ts";
import { emptySessionData, foldSessionData } from "./session-data.ts";

/** How long a command waits to see its own events. */
const ECHO_MS = 3000;

/** The session that the page shows: its events, the unsaved edits of its plan, and the way to command it. */
export class OpenSession {
  readonly data = observable(emptySessionData);
  readonly unsaved: Observable<Edit[]>;
  readonly history: EditHistory;
  /** How many steps may run at once. */
  readonly parallel: Observable<number>;
  readonly #inTurn = pLimit(1);

  constructor(
    readonly api: Api,
    readonly id: string,
  ) {
    this.unsaved = keptObservable(`edits:${id}`, z.array(editSchema), []);
    this.history = new EditHistory(this.unsaved);
    this.parallel = keptObservable(`parallel:${id}`, z.number().int().min(1), 1);
  }

  /** Keeps the data current until the returned function is called. */
  connect(): () => void {
    const { data } = this;
    const stop = new AbortController();
    void follow(
      this.api,
      this.id,
      {
        seq: () => data.get().view.seq,
        take: (events) => data.set(foldSessionData(data.get(), events)),
        fail: ({ message, status }) => data.set({ ...data.get(), failure: { message, gone: status === 404 } }),
      },
      stop.signal,
    );
    return () => stop.abort();
  }

  /**
   * Resolves once the page shows what the command did. Commands are sent in order, except Stop, which skips the queue.
   */
  async send(command: Command): Promise<void> {
    if (this.#speaksToModel(command)) await this.#saveWhatFits(this.data.get().view.plan);
    const post = (): ReturnType<Api["send"]> => this.api.send(this.id, command);
    const { seq } = await (command.type === "interrupt" ? post() : this.#inTurn(post));
    await this.#reached(seq);
  }

  draft(): Draft | undefined {
    const { plan } = this.data.get().view;
    return plan && draftOf(plan, this.unsaved.get());
  }

  /** Adds unsaved edits, which are taken back as one. Throws a `PlanError` if the plan cannot take them. */
  edit(...edits: Edit[]): void {
    const { plan } = this.data.get().view;
    if (plan) this.history.change(withEdit(plan, draftOf(plan, this.unsaved.get()), ...edits), edits[0]);
  }

  /** Saves the unsaved edits onto the plan that the user saw, and gives the revision that results. */
  async save(seen: Plan | undefined = this.data.get().view.plan): Promise<number> {
    if (!seen) throw new Error(t.plan.gone);
    if (draftOf(seen, this.unsaved.get()).stranded.length > 0) throw new Error(t.draft.decideFirst);
    return (await this.#saveWhatFits(seen)) ? seen.revision + 1 : seen.revision;
  }

  /** Starts or goes on with the plan as the user sees it, unsaved edits included. */
  async start({ seen, ...reach }: { seen?: Plan; until?: string; phase?: string } = {}): Promise<void> {
    await this.send({ type: "start", revision: await this.save(seen), ...reach, parallel: this.parallel.get() });
  }

  /** Starts a copy of the plan, and gives the id of its session. */
  async startInNewSession(seen?: Plan): Promise<string> {
    const { id, revision } = await this.api.fork(this.id, await this.save(seen));
    const copy = new OpenSession(this.api, id);
    copy.parallel.set(this.parallel.get());
    await this.api.send(id, { type: "start", revision, parallel: this.parallel.get() });
    return id;
  }

  /** Sends a command that sets the plan going again, after saving the unsaved edits. */
  async proceed(command: Command): Promise<void> {
    if (this.data.get().view.plan) await this.save();
    await this.send(command);
  }

  /** The model must see the plan as the user does, or its revision would be laid under edits that it never read. */
  #speaksToModel(command: Command): boolean {
    if (command.type !== "answer") return command.type === "message";
    return this.data.get().view.requests.some(({ id, kind }) => id === command.request && kind === "question");
  }

  /** Gives whether that made a revision. Stranded edits go on waiting. */
  async #saveWhatFits(seen: Plan | undefined): Promise<boolean> {
    if (!seen) return false;
    const unsaved = this.unsaved.get();
    const { edits, stranded } = draftOf(seen, unsaved);
    if (edits.length > 0) await this.send({ type: "edit", revision: seen.revision, edits });
    if (this.unsaved.get() === unsaved) this.unsaved.set(stranded);
    return edits.length > 0;
  }

  #reached(seq: number): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        unsubscribe();
        resolve();
      };
      const check = (): void => {
        if (this.data.get().view.seq >= seq) finish();
      };
      const timer = setTimeout(finish, ECHO_MS);
      const unsubscribe = this.data.subscribe(check);
      check();
    });
  }
}

export const SessionContext = createContext<OpenSession | undefined>(undefined);

export function useSession(): OpenSession {
  const session = use(SessionContext);
  if (!session) throw new Error("This component belongs inside a session's page.");
  return session;
}
