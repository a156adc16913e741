import { onTestFinished } from "vitest";
import { createAgent } from "waymark";
import { scriptedModel } from "waymark/testing";
import { folder } from "./folders.ts";

/** A reply of one call, with its look-ahead. */
export function call(name, args = {}) {
  return { calls: [{ name, arguments: { progress: `About to ${name}`, next_moves: [name], ...args } }] };
}

/** Several calls in one reply. */
export function together(...replies) {
  return { calls: replies.flatMap((reply) => reply.calls) };
}

export function done(summary = "Done.", output?) {
  return call("finish", { outcome: "completed", summary, output });
}

/** An agent in this process with a scripted model and a state folder of its own, closed when the test ends. */
export function scriptedAgent(script, options = {}) {
  const model = scriptedModel(script);
  const home = folder();
  const env = { PATH: process.env.PATH, HOME: home, WAYMARK_HOME: `${home}/state`, ...options.env };
  const agent = createAgent({ model, ...options, env });
  onTestFinished(() => agent.close());
  return { agent, model, env };
}

/** The same, with a session; `plan` is a plan file to give it. */
export async function scriptedSession(script, { plan, ...options } = {}) {
  const made = scriptedAgent(script, options);
  const session = plan ? (await made.agent.importPlan(plan)).session : await made.agent.createSession();
  const apply = async (course = {}) =>
    session.apply({ revision: (await session.view()).plan.revision, ...course }).result;
  return { ...made, session, apply };
}

export async function eventsOf(session, type?) {
  const events = [];
  for await (const event of session.events({ follow: false })) if (!type || event.type === type) events.push(event);
  return events;
}

/** The first event, stored or to come, that fits. */
export async function eventWhere(session, fits) {
  for await (const event of session.events()) if (fits(event)) return event;
  throw new Error("The session's events ended first.");
}

export function statuses(plan) {
  return plan.steps.map((step) => step.status);
}

/** What the model was last told in a request. */
export function lastText(request) {
  return request.messages.at(-1).text;
}

/** The id of the step that a request asks for. */
export function currentStep(request) {
  return [...request.text.matchAll(/Current step, \d+ of \d+:\n.*?- id: (\S+)/gs)].at(-1)?.[1];
}

/** Lets a test hold a reply or a tool until it says so. */
export function gate() {
  const made = {};
  made.reached = new Promise((resolve) => (made.reach = resolve));
  made.opened = new Promise((resolve) => (made.open = resolve));
  made.pass = async (value?) => {
    made.reach();
    await made.opened;
    return value;
  };
  return made;
}

export const toolResults = ({ messages }) => messages.flatMap(({ role, text }) => (role === "tool" ? text : []));
