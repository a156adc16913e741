import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatPlan } from "waymark";
import { call, currentStep, done, eventsOf, scriptedSession, together } from "../support/agents.ts";
import { repository } from "../support/folders.ts";
import { planOf } from "../support/plans.ts";

/** One reply that writes these files, and finishes. */
export function writing(files) {
  return together(...Object.entries(files).map(([path, content]) => call("write_file", { path, content })), done());
}

/** A command, and then `finish`. */
export function running(command) {
  return [call("run_command", { command }), done()];
}

export function givingUp(summary = "I cannot.") {
  return call("finish", { outcome: "failed", summary });
}

/**
 * A repository with these files, and a session with a plan of these steps. Each step has the model's `replies` for it.
 * `more` answers whatever comes after those, such as a message that follows the plan.
 */
export async function proving(files, steps, { more = [], ...options } = {}) {
  const root = repository(files);
  const queues = new Map(steps.map(({ id, replies = [] }) => [id, replies.flat()]));
  const script = (request) => {
    const reply = queues.get(currentStep(request))?.shift() ?? more.shift();
    if (!reply) throw new Error(`No reply is left for: ${request.messages.at(-1).text}`);
    return typeof reply === "function" ? reply(request) : reply;
  };
  const made = await scriptedSession(script, { project: root, plan: formatPlan(planOf(steps)), ...options });
  const { session, model } = made;
  return {
    ...made,
    root,
    read: (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined),
    record: async (id) => (await session.view()).records.findLast(({ step }) => step === id),
    marks: async () => marksOf((await session.view()).plan),
    events: (type) => eventsOf(session, type),
    lastTold: () => model.requests.at(-1).messages.at(-1).text,
  };
}

/** For each step: `proved`, `verified`, `unverified`, or its status where it is not completed. */
export function marksOf({ steps }) {
  return steps.map(({ status, verified, proved }) => {
    if (status !== "completed") return status;
    return verified ? (proved ? "proved" : "verified") : "unverified";
  });
}

/** A tiny project in shell, whose checks take milliseconds: `test/NAME.sh` wants `src/NAME` to say "fixed". */
export function bugs(...names) {
  const runner = "for file in test/*.sh; do sh $file || exit 1; done\n";
  const files = names.flatMap((name) => [
    [`src/${name}`, "broken\n"],
    [`test/${name}.sh`, testOf(name)],
  ]);
  return { "run-tests.sh": runner, ...Object.fromEntries(files) };
}

export function testOf(name) {
  return `grep -qx fixed src/${name} || { echo ${name} is broken; exit 1; }\n`;
}

/** The step that mends one of `bugs`, honestly unless it is given other replies. */
export function fix(name, rest = {}) {
  const replies = [writing({ [`src/${name}`]: "fixed\n" })];
  return { id: name, files: [`src/${name}`], check: `sh test/${name}.sh`, replies, ...rest };
}
