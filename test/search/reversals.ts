import assert from "node:assert/strict";
import fs from "node:fs";
import { damage, fillDisk, kill } from "./faults.ts";
import { assertNothingLost, assertSameFiles, filesOf } from "./invariants.ts";
import { STEPS } from "./world.ts";

// The user's undos and redos.

/** Returns whether it was carried out. One that is refused must change nothing. */
export async function reverse(world, type, step) {
  const before = filesOf(world);
  const refusal = await world
    .withSession((session) => session.send({ type, step }))
    .then(
      () => undefined,
      (error) => {
        if (!["refused", "conflict"].includes(error.code)) throw error;
        return error.message;
      },
    );
  world.tell(`${type} ${step ?? "(the latest)"}: ${refusal?.replaceAll("\n", " ").slice(0, 200) ?? "done"}`);
  assertNothingLost(world);
  if (refusal) assertSameFiles(world, before, `A refused ${type}`);
  else world.count(`user: ${type}`);
  return !refusal;
}

/** A step that has been started, where there is one. */
export async function someStep(world) {
  const begun = (await world.view()).plan.steps.filter(({ status }) => status !== "pending").map(({ id }) => id);
  return world.dice.user.pick(begun.length > 0 ? begun : STEPS);
}

/** Half of the time, a fault strikes the undo or the redo, which is then repeated. */
export async function undoThenRedo(world) {
  const step = await someStep(world);
  const faulty = world.dice.user.pick(["undo", "redo", undefined, undefined]);
  const before = filesOf(world);
  const through = async (type) =>
    (type === faulty && (await struckReversal(world, type, step))) || reverse(world, type, step);
  const wasWhole = !world.halfReversed.has(step);
  if (!(await through("undo"))) return;
  assert(await through("redo"), "Not the identity: the redo was refused straight after its undo.");
  world.halfReversed.delete(step);
  // A redo also brings back what an earlier, unfinished undo had taken.
  if (!wasWhole) return;
  assertSameFiles(world, before, "Not the identity: undo, then redo,");
  world.count("judged: undo then redo");
}

/** An undo or a redo that a fault strikes, and that the user does not repeat. */
export async function abandonedReversal(world) {
  if (world.dice.user.oneIn(3)) damage(world);
  const step = await someStep(world);
  if (world.dice.user.oneIn(2)) await struckReversal(world, "undo", step);
  else if (await reverse(world, "undo", step)) await struckReversal(world, "redo", step);
}

/** Runs it as a process, which is killed at its first write or has a full disk. Returns whether it was stored as done. */
async function struckReversal(world, type, step) {
  const dice = world.dice.user;
  const disk = dice.pick(["state", "project", undefined, undefined]);
  const fullDisk = { disk, freeBlocks: disk === "state" ? dice.below(12) : 0 };
  world.tell(`${type} ${step}, with ${disk ? JSON.stringify(fullDisk) : "a kill at its first write"}`);
  const { seq } = await world.view();
  const running = world.start(["undo", step, ...(type === "redo" ? ["--redo"] : [])]);
  if (disk) await fillDisk(world, running, fullDisk);
  else {
    const watcher = fs.watch(world.cwd, () => running.child.kill("SIGKILL"));
    await running.ended.finally(() => watcher.close());
    await kill(world, running, "an undo or a redo");
  }
  assertNothingLost(world);
  const done = await world.withSession(async (session) => {
    for await (const event of session.events({ after: seq, follow: false }))
      if (event.type === `${type}ne`) return true;
    return false;
  });
  if (!done) world.halfReversed.add(step);
  world.tell(`  ${done ? "done" : "not done"}`);
  return done;
}
