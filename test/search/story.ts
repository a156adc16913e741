import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { damage, fillDisk, kill, letGracePass, stopPastLease } from "./faults.ts";
import { assertInvariants, assertNothingLost, assertVerifiedPass } from "./invariants.ts";
import { abandonedReversal, reverse, someStep, undoThenRedo } from "./reversals.ts";
import { act, EDITS, GIT } from "./user.ts";

const MOST_RUNS_TO_FINISH = 15;

/** Runs with faults, and the user's acts between them. Then the faults end, and the plan must be completed. */
export async function playStory(world, rounds) {
  for (let round = 0; round < rounds; round++) {
    if (await isComplete(world)) await reverse(world, "undo", await someStep(world));
    if (!(await isComplete(world))) await run(world, faultyRun);
    await userActs(world);
  }
  for (let runs = 0; !(await isComplete(world)); runs++) {
    assert(runs < MOST_RUNS_TO_FINISH, "Stuck: with no more faults, the plan is still not completed.");
    await run(world, () => {});
  }
  await verify(world);
  assert.deepEqual(world.model.errors, []);
}

/** A run that was cut short after its last step's record is resumed too. */
async function isComplete(world) {
  const view = await world.view();
  return view?.plan?.status === "completed" && !["interrupted", "waiting"].includes(view.outcome);
}

/** Applies or resumes the plan, and answers the request that waits. Only `apply` is given the limit. */
async function run(world, meanwhile) {
  const { plot, thinking } = world.dice;
  const view = await world.view();
  const answer = plot.pick(["--approve", "--reject"]);
  const begun = view?.plan && view.plan.status !== "ready";
  const args = begun
    ? ["resume", ...(view.requests.length > 0 ? [answer] : [])]
    : ["apply", world.plan, "--never", "*.lock"];
  world.tell(`waymark ${args.join(" ")} --parallel ${world.parallel}`);
  const running = world.start([...args, "--parallel", String(world.parallel)]);
  // In parallel another step may be running its check in the project, and a file saved then counts as that step's.
  if (world.parallel === 1)
    world.whileThinking = () => thinking.oneIn(8) && act(world, EDITS, thinking, "  while the model thinks, ");
  await meanwhile(world, running);
  const { code, signal, output } = await running.ended;
  world.whileThinking = undefined;
  const last = output.trim().split("\n").at(-1);
  const { outcome, reason = "" } = !signal && last.startsWith('{"type":"result"') ? JSON.parse(last) : {};
  world.tell(`  ended with ${signal ?? `${code}: ${outcome ? `${outcome} ${reason}` : last.slice(0, 300)}`}`);
  assert(signal !== "SIGABRT", `Stuck: the run did not end. Its output ends:\n${output.slice(-2000)}`);
  await assertInvariants(world);
  if (view?.plan?.status !== "completed" && outcome === "completed") assertVerifiedPass(world, await world.view());
}

/**
 * Each fault comes some milliseconds after some number of events, and snapshots may be damaged on the way there. A run
 * that outlives one gets another.
 */
async function faultyRun(world, running) {
  const { plot } = world.dice;
  const { whileThinking } = world;
  let faults = [
    killRun,
    killRun,
    killRun,
    fullState,
    fullState,
    fullProject,
    stopSeen,
    stopSeen,
    stopUnseen,
    stopUnseen,
  ];
  for (;;) {
    const [fault, events, delay] = [plot.pick(faults), 1 + plot.below(4 + 4 * world.parallel), plot.below(25)];
    const damageAt = plot.oneIn(3) ? plot.below(events) : undefined;
    const printed = running.lines();
    const reached = (count) => running.prints(() => running.lines() >= printed + count);
    world.tell(`  due: ${fault.name}, ${delay} ms after event ${printed + events}`);
    if (damageAt !== undefined && (await reached(damageAt))) damage(world);
    if (!(await reached(events))) return;
    await sleep(delay);
    world.whileThinking = undefined;
    await fault(world, running);
    if (fault === killRun || fault === stopUnseen) return;
    world.whileThinking = whileThinking;
    // A second full disk could not be told from the first by the output.
    if (fault !== stopSeen) faults = faults.filter((other) => other !== fullState && other !== fullProject);
  }
}

function killRun(world, running) {
  return kill(world, running, "a run");
}

function fullState(world, running) {
  const { plot } = world.dice;
  return fillDisk(world, running, { disk: "state", freeBlocks: plot.pick([0, 0, 1, 3, 8]), briefly: plot.oneIn(2) });
}

function fullProject(world, running) {
  return fillDisk(world, running, { disk: "project", freeBlocks: 0, briefly: !world.dice.plot.oneIn(4) });
}

/** The run keeps the project. The user edits nothing: a file saved during its command would count as the step's. */
async function stopSeen(world, running) {
  if (!(await stopPastLease(world, running, false))) return;
  const sent = world.withSession((session) => session.send({ type: "undo" }));
  await assert.rejects(
    sent,
    /suspended/,
    "Two at once: an undo was not refused while a suspended run had the project.",
  );
  running.child.kill("SIGCONT");
}

/** The session is taken from the run. The user goes on, perhaps with another run, and then the first one wakes. */
async function stopUnseen(world, running) {
  if (!(await stopPastLease(world, running, true))) return;
  await userActs(world);
  if (world.dice.plot.oneIn(2) && !(await isComplete(world))) await run(world, faultyRun);
  world.tell("the stopped run wakes");
  running.child.kill("SIGCONT");
}

async function userActs(world) {
  if (!(await world.view())?.plan) return;
  await letGracePass(world);
  const dice = world.dice.user;
  const edit = () => act(world, EDITS, dice);
  const acts = [
    ...[edit, edit, edit, edit, undoThenRedo, undoThenRedo, abandonedReversal, verify, damage],
    () => act(world, GIT, dice),
    () => act(world, GIT, dice),
    async () => reverse(world, "undo", dice.oneIn(3) ? undefined : await someStep(world)),
    () => reverse(world, "redo"),
  ];
  for (let left = dice.below(4); left > 0; left--) {
    await dice.pick(acts)(world);
    await assertInvariants(world);
  }
}

async function verify(world) {
  if (!(await world.view()).plan.steps.some(({ status }) => status === "completed")) return;
  const result = await world.withSession((session) => session.verify().result);
  world.tell(`verify: ${result.outcome} ${result.reason ?? ""}`);
  assertNothingLost(world);
  if (result.outcome === "completed" || result.reason?.startsWith("The check fails")) assertVerifiedPass(world, result);
  else assert.equal(result.outcome, "paused", "Stuck: verify gave no verdict.");
}
