import { EventEmitter, once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatPlan } from "../../src/plan/file/format.ts";
import { machine } from "./cli.ts";
import { folder, repository } from "./folders.ts";
import { modelServer } from "./model-server.ts";
import { planOf } from "./plans.ts";

/** The id of the step that a request is for. */
export function stepOf({ messages }) {
  const starts = messages.flatMap(({ text }) => [...text.matchAll(/Current step, .*?- id: (\S+)/gs)]);
  return starts.at(-1)?.[1];
}

/**
 * A project on a machine, with a plan file outside it. Each step is a step of a plan, with the model's `replies` for
 * it, so their order among the steps does not matter; `later` has those for steps that an amendment adds.
 * Every command runs with `--json`, except through `plain` and `launch`.
 */
export async function planned(steps, { files = {}, cwd = repository(files), later = {}, env = {} } = {}) {
  const queues = new Map([...steps.map(({ id, replies }) => [id, [...replies]]), ...Object.entries(later)]);
  const model = await modelServer((request) => {
    const reply = queues.get(stepOf(request)).shift();
    if (!reply) throw new Error(`Step ${stepOf(request)} has no more replies after: ${request.messages.at(-1).text}`);
    return typeof reply === "function" ? reply(request) : reply;
  });
  const user = await machine({ cwd, model, env });
  const plan = join(folder({ "plan.md": formatPlan(planOf(steps, { title: "Work" })) }), "plan.md");
  const copies = join(user.state, "copies");
  return {
    ...user,
    model,
    plan,
    launch: user.start,
    plain: (...args) => user.run(args),
    run: (...args) => user.run([...args, "--json"]),
    start: (...args) => user.start([...args, "--json"]),
    /** A file's text, or `undefined`. */
    read: (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : undefined),
    /** The latest request for a step, as text. */
    sent: (id) => model.requests.findLast((request) => stepOf(request) === id)?.text,
    copies: () => (existsSync(copies) ? readdirSync(copies) : []),
  };
}

/** `together(reply)` is a reply that is given only once `size` such replies have been asked for. `met` resolves then. */
export function meeting(size) {
  let arrived = 0;
  const gate = new EventEmitter();
  const met = once(gate, "open");
  const together = (reply) => () => {
    if (++arrived === size) gate.emit("open");
    return met.then(() => reply);
  };
  return { together, met };
}

/** Each step's status by id, with `verified` in place of `completed` where it is. */
export function standing({ result: { plan, records } }) {
  const isVerified = (id) => records.some(({ step, verified }) => step === id && verified);
  return Object.fromEntries(plan.steps.map(({ id, status }) => [id, isVerified(id) ? "verified" : status]));
}
