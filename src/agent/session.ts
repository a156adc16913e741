import type { Journal } from "../engine/run/session-log.ts";
import { changesOf } from "../engine/undo.ts";
import type { Command } from "../session/commands.ts";
import { planAt } from "../session/decide/plan.ts";
import type { SessionState } from "../session/state.ts";
import { refuse } from "../text/errors.ts";
import type { MessageOptions, ResumeOptions, Run, Session } from "./api.ts";
import { workspaceOf } from "./runtime/host.ts";
import type { Keeper } from "./runtime/open-sessions.ts";
import { send } from "./runtime/send.ts";
import { eventsOf, startRun } from "./runtime/start-run.ts";

type Message = Omit<Extract<Command, { type: "message" }>, "type">;

export function sessionOf(keeper: Keeper, journal: Journal): Session {
  const { id, state } = journal;
  const say = (message: Message, { signal, attachments }: MessageOptions = {}): Run =>
    startRun(keeper, journal, () => [{ type: "message", attachments, ...message }], signal);

  return {
    id,
    ask: (text, options) => say({ text, mode: "chat" }, options),
    plan: (text, options) => say({ text, mode: "plan", apply: false }, options),
    run: (text, options = {}) =>
      say({ text, mode: options.plan ? "plan" : "agent", apply: options.plan, parallel: options.parallel }, options),
    apply: ({ revision, until, parallel, signal }) =>
      startRun(keeper, journal, () => [{ type: "start", revision, until, parallel }], signal),
    resume: (options = {}) => startRun(keeper, journal, () => resumption(state, options), options.signal),

    async send(command, options = {}): Promise<boolean> {
      const work = await send(keeper, journal, command, options.id);
      // A run that cannot store its end is found, and ended, by the next look at the session.
      if (work) keeper.run(journal).catch(() => {});
      return work;
    },
    events: (options) => eventsOf(keeper, journal, options),
    async view(): ReturnType<Session["view"]> {
      await keeper.sync(journal);
      return state.view;
    },
    async diff(step): Promise<string> {
      await keeper.sync(journal);
      const changes = changesOf(state, step);
      const workspace = workspaceOf(keeper.parts, id);
      return workspace ? workspace.diff(changes).finally(() => workspace.close()) : "";
    },
    async exportPlan(): Promise<string> {
      await keeper.sync(journal);
      return (await import("./known-plans.ts")).exportPlan(keeper, journal);
    },
    async fork({ revision }): Promise<Session> {
      await keeper.sync(journal);
      const plan = planAt(state, revision);
      const fork = await keeper.create();
      await fork.commit([{ type: "inherited", dialogue: [...state.dialogue], limits: state.course.limits }]);
      if (state.model) {
        const { name, ...inner } = state.model;
        await fork.commit([{ type: "model", model: name, inner }]);
      }
      await send(keeper, fork, { type: "import", plan });
      const servers = keeper.parts.sessionServers.get(id);
      if (servers) keeper.parts.sessionServers.set(fork.id, servers);
      return sessionOf(keeper, fork);
    },
  };
}

function resumption({ view }: SessionState, options: ResumeOptions): Command[] {
  const { message: text, approve, always, retry, skip, until, parallel } = options;
  const commands: Command[] = [];
  if (skip !== undefined) commands.push({ type: "skip", step: skip });
  if (retry !== undefined) commands.push({ type: "retry", step: retry });
  if (approve !== undefined) {
    const hint = view.plan?.status === "ready" ? " To start its plan, run `waymark apply`." : "";
    const request = view.requests[0] ?? refuse(`Nothing waits for approval in this session.${hint}`);
    commands.push({ type: "answer", request: request.id, approved: approve, always, text });
  } else if (text !== undefined) commands.push({ type: "message", text });
  const woken = commands.some(({ type }) => type !== "skip");
  if (!woken || until !== undefined || parallel !== undefined) commands.push({ type: "resume", until, parallel });
  return commands;
}
