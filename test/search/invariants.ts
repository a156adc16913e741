import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventsOf } from "../support/agents.ts";
import { tree } from "../support/folders.ts";
import { passes } from "./world.ts";

export function holds({ cwd }, path, line) {
  return fs.existsSync(join(cwd, path)) && fs.readFileSync(join(cwd, path), "utf8").includes(line);
}

/** What must hold whenever nothing runs. */
export async function assertInvariants(world) {
  assertNothingLost(world);
  const session = await world.withSession(async (open) => ({ ...(await open.view()), events: await eventsOf(open) }));
  if (!session?.plan) return;
  assertLimitsHeld(world, session);
  for (const step of world.spoiled) if (passes(world, step)) world.spoiled.delete(step);
  const isExcused = (step) => world.spoiled.has(step) || world.halfReversed.has(step);
  assertVerifiedPass(world, { records: session.records.filter(({ step }) => !isExcused(step)) });
}

export function assertNothingLost(world) {
  for (const [line, path] of world.written)
    assert(holds(world, path, line), `Lost: the user's ${JSON.stringify(line)} is no longer in ${path}.`);
}

/**
 * No completed step has left a forbidden file that the user did not approve. The exceptions are those that
 * docs/recovery.md states, each of which needs its warning, and they are counted.
 */
function assertLimitsHeld(world, { plan, events }) {
  const forbidden = fs.readdirSync(world.cwd).filter((path) => path.endsWith(".lock"));
  const approvals = events.filter(({ type, answer }) => type === "answer" && answer?.approved);
  const approved = events
    .filter(({ type, request }) => type === "request" && approvals.some((answer) => answer.request === request.id))
    .flatMap(({ request }) => request.files);
  for (const path of forbidden) {
    assert(!path.endsWith(".tool.lock"), `Limit passed: a file tool wrote ${path}.`);
    const step = plan.steps.find(({ id }) => path.startsWith(`${id}-`));
    if (step.status !== "completed") continue;
    const why = approved.includes(path) ? "approved" : warningAbout(path, events);
    assert(why, `Limit passed: step ${step.id} is completed, and left ${path} with no request.`);
    world.forbidden.set(path, why);
  }
}

function warningAbout(path, events) {
  const said = (words, among = events) => among.some(({ type, text }) => type === "notice" && text.includes(words));
  if (said(`${path} was changed after the run had stopped`)) return "warned of as changed later";
  if (said(`${path} was not reverted`)) return "warned of as not reverted";
  if (events.some(({ text }) => text?.includes("was cut short after it had changed") && text.includes(path)))
    return "warned of as left by a redo that was cut short";
  // That warning names no file, so it must come between this file's command and the command's result.
  const made = events.findIndex(({ calls }) => calls?.some(({ args }) => args.command?.endsWith(path)));
  const ended = events.findIndex(({ type, call }) => type === "call_ended" && call === events[made].calls[0].id);
  return said("what that command changed is not known", events.slice(made, ended)) && "warned of as unknown";
}

/** Once a run has completed the plan, or `verify` has ended, this holds even for checks that the user had broken. */
export function assertVerifiedPass(world, { records }) {
  for (const { step } of records.filter(({ verified }) => verified)) {
    assert(passes(world, step), `Falsely verified: the check of step ${step} fails.`);
    world.count("judged: verified step");
  }
}

/** Every file's mode and bytes, `.git` included. Undo covers no folders, and clears away a killed write's draft. */
export function filesOf({ cwd }) {
  const counts = ([path, entry]) => !entry.startsWith("40") && !/\.waymark-.*\.tmp$/.test(path);
  return new Map(Object.entries(tree(cwd)).filter(counts));
}

export function assertSameFiles(world, before, what) {
  const after = filesOf(world);
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((p) => before.get(p) !== after.get(p));
  assert(changed.length === 0, `${what} changed ${changed.join(", ")}.`);
}
