import { withProject } from "../engine/run/project-lock.ts";
import type { SessionLog } from "../engine/run/session-log.ts";
import { addLimits } from "../plan/limits/merge.ts";
import type { Command } from "../session/commands.ts";
import { planAt } from "../session/decide/plan.ts";
import { limitsOf, type SessionState } from "../session/state.ts";
import { latestVersions } from "../session/versions.ts";
import { changesOf } from "../session/work.ts";
import { decodeText } from "../text/decode.ts";
import { refuse, unlessDiskFull, WaymarkError } from "../text/errors.ts";
import { say } from "../text/messages/index.ts";
import type { MessageOptions, ResumeOptions, Run, Session } from "./api.ts";
import { eventsOf } from "./runtime/follow.ts";
import { hostOf, workspaceOf } from "./runtime/host.ts";
import type { OpenSessions } from "./runtime/open-sessions.ts";
import { send } from "./runtime/send.ts";
import { startRun } from "./runtime/start-run.ts";

type Message = Omit<Extract<Command, { type: "message" }>, "type">;

export function sessionOf(sessions: OpenSessions, log: SessionLog): Session {
  const { id, state } = log;
  const say = (message: Message, { signal, attachments }: MessageOptions = {}): Run =>
    startRun(sessions, log, () => [{ type: "message", attachments, ...message }], signal);

  return {
    id,
    ask: (text, options) => say({ text, mode: "chat" }, options),
    plan: (text, options) => say({ text, mode: "plan", apply: false }, options),
    planFrom: (file, { path, guidance = "", asDocument, attachments, signal } = {}) =>
      startRun(
        sessions,
        log,
        () => [{ type: "message", text: guidance, attachments, from: { text: textOf(file), path, asDocument } }],
        signal,
      ),
    run: (text, options = {}) =>
      say({ text, mode: options.plan ? "plan" : "agent", apply: options.plan, parallel: options.parallel }, options),
    apply: ({ signal, tick, ...course }) =>
      startRun(sessions, log, () => [...ticking(tick), { ...course, type: "start" }], signal),
    resume: (options = {}) =>
      startRun(sessions, log, () => [...ticking(options.tick), ...resumption(state, options)], options.signal),
    verify: ({ outdated, signal } = {}) =>
      startRun(sessions, log, () => [{ type: "verify", outdated }], signal, { outcome: "completed" }),

    async send(command, options = {}): Promise<boolean> {
      const work = await send(sessions, log, command, options.id);
      // If the run cannot store its end, `recover` ends it when the session is next read.
      if (work && !sessions.onWorkers) sessions.run(log).catch(() => {});
      return work;
    },
    events: (options) => eventsOf(sessions, log, options),
    async view(): ReturnType<Session["view"]> {
      await sessions.sync(log);
      return state.view;
    },
    async attachment(seq, index): ReturnType<Session["attachment"]> {
      const [event] = await log.store.read(id, seq - 1);
      const found = event?.seq === seq && event.type === "message" ? event.inner.attached[index] : undefined;
      if (!found) throw new WaymarkError("not_found", `Event ${seq} has no attachment ${index}.`);
      return found;
    },
    async limits(): ReturnType<Session["limits"]> {
      await sessions.sync(log);
      return addLimits(
        [],
        limitsOf(state).map((limits) => ({ ...limits, outside: undefined })),
      );
    },
    async diff(step): Promise<string> {
      await sessions.sync(log);
      const changes = changesOf(state, step);
      const workspace = workspaceOf(sessions.services, id);
      return workspace ? workspace.diff(changes).finally(() => workspace.close()) : "";
    },
    async compare(path, step): ReturnType<Session["compare"]> {
      await sessions.sync(log);
      const changes = changesOf(state, step).filter((change) => change.path === path);
      const [first, last] = [changes[0], changes.at(-1)];
      const workspace = first && workspaceOf(sessions.services, id);
      if (!first || !last || !workspace) throw new WaymarkError("not_found", `That work has no change to ${path}.`);
      const textOf = async (version: string | null): Promise<string | null> =>
        version && ((await workspace.textOfVersion(version)) ?? refuse(`${path} is not text, or is no longer kept.`));
      try {
        return { before: await textOf(first.before), after: await textOf(last.after) };
      } finally {
        await workspace.close();
      }
    },
    async patch(step): ReturnType<Session["patch"]> {
      await sessions.sync(log);
      const changes = changesOf(state, step);
      const workspace = workspaceOf(sessions.services, id);
      return workspace?.patch(changes).finally(() => workspace.close()) ?? { bytes: new Uint8Array(), missing: [] };
    },
    async shell(command, options): ReturnType<Session["shell"]> {
      const { root = refuse("A shell command needs a project."), env } = sessions.services;
      await sessions.sync(log);
      if (state.view.running && state.view.mode === "agent")
        refuse(
          "A command of yours cannot run while the agent works, since its changes could pass for the agent's. Pause the run first.",
        );
      const { runUserCommand } = await import("../workspace/shell/user-command.ts");
      return withProject(log, hostOf(sessions.services), () => runUserCommand({ ...options, command, root, env }));
    },
    async report(): Promise<string> {
      await sessions.sync(log);
      const left = latestVersions(state);
      const paths = state.view.records.flatMap(({ step, files }) => (step ? [] : files.map(({ path }) => path)));
      const workspace = workspaceOf(sessions.services, id);
      const now = await workspace?.versions(paths).finally(() => workspace.close());
      const edited = [...new Set(paths)].filter((path) => (now?.get(path) ?? null) !== (left.get(path) ?? null));
      return (await import("../present/pull-request.ts")).pullRequestReport(state, edited);
    },
    async exportPlan(): Promise<string> {
      await sessions.sync(log).catch(unlessDiskFull);
      return (await import("./known-plans.ts")).exportPlan(sessions, log);
    },
    async fork({ revision }): Promise<Session> {
      await sessions.sync(log);
      const plan = planAt(state, revision);
      const { require, check, commit } = state.parameters;
      const fork = await sessions.create();
      await fork.commit([
        { type: "inherited", dialogue: [...state.dialogue], limitSets: state.limits, require, check, commit },
      ]);
      if (state.model) {
        const { name, ...inner } = state.model;
        await fork.commit([{ type: "model", model: name, inner }]);
      }
      if (state.effort) {
        const { level, ...inner } = state.effort;
        await fork.commit([{ type: "effort", effort: level, inner }]);
      }
      await send(sessions, fork, { type: "import", plan });
      const servers = sessions.services.sessionServers.get(id);
      if (servers) sessions.services.sessionServers.set(fork.id, servers);
      return sessionOf(sessions, fork);
    },
  };
}

function textOf(file: string | Uint8Array): string {
  const text = decodeText(file);
  if (text === undefined) throw new WaymarkError("invalid", say("file_not_text"));
  return text;
}

function ticking(on: boolean | undefined): Command[] {
  return on === undefined ? [] : [{ type: "tick", on }];
}

function resumption({ view }: SessionState, options: ResumeOptions): Command[] {
  const { message: text, approve, request, always, retry, skip, until, phase, skipOptional, parallel } = options;
  const course = { until, phase, skipOptional, parallel };
  const commands: Command[] = [];
  if (skip !== undefined) commands.push({ type: "skip", step: skip });
  if (retry !== undefined) commands.push({ type: "retry", step: retry });
  if (approve !== undefined) {
    const hint = view.plan?.status === "ready" ? " To start its plan, run `waymark apply`." : "";
    const id = request ?? view.requests[0]?.id ?? refuse(`Nothing waits for approval in this session.${hint}`);
    commands.push({ type: "answer", request: id, approved: approve, always, text });
  } else if (text !== undefined) commands.push({ type: "message", text, request });
  const woken = commands.some(({ type }) => type !== "skip");
  if (!woken || Object.values(course).some((value) => value !== undefined))
    commands.push({ type: "resume", ...course });
  return commands;
}
