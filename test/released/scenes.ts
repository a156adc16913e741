import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, currentStep, done } from "../support/agents.ts";
import { put } from "../support/folders.ts";

// What a user does with a release to leave the sessions that stored.test.ts goes on from.

export const write = (path, content = `${path}\n`) => call("write_file", { path, content });
export const outside = (command) => call("run_command", { command, outside_sandbox: true });

/** The replies that do steps which each write NAME.txt. */
export const work = (...names) => names.flatMap((name) => [write(`${name}.txt`), done(`Wrote ${name}.`)]);

function step(name, more = {}) {
  return { id: name, title: `Write ${name}`, files: [`${name}.txt`], check: `test -f ${name}.txt`, ...more };
}

const publish = (title, steps, more = {}) => call("update_plan", { title, steps, ...more });

const FILES = {
  "greeting.txt": "hello you\n",
  "prices.txt": "tea 2\ncake 3\n",
  "old.txt": "no longer needed\n",
  "log.txt": "start\n",
  "draft.txt": "first draft\n",
  "waymark.json": '{ "allow": ["cp"] }\n',
  // From a hundred files on, the first snapshot is kept as a pack.
  ...Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`many/${index}`, "same\n"])),
};

const SHOP_STEPS = [
  { id: "prices", title: "Raise the prices", details: "Tea only.", check: "grep -q 'tea 4' prices.txt" },
  { id: "greet", title: "Greet the world", files: ["greeting.txt"], check: "grep -q world greeting.txt" },
  step("menu"),
];
const SHOP_WORK = [
  call("run_command", { command: "printf 'tea 4\\ncake 3\\n' > prices.txt && rm old.txt" }),
  done("Tea costs 4."),
  call("read_file", { path: "greeting.txt" }),
  call("edit_file", { path: "greeting.txt", old_text: "you", new_text: "world" }),
  call("remember", { rule: "Greet in lower case" }),
  done("It greets the world."),
  write("menu.txt", "thé, gâteau\n"),
  done("Wrote the menu.", "Two things are on it."),
];

/** Plays the scenes, and gives each session's id by name. `play(scene, args, replies)` runs one command. */
export async function playScenes(project, play) {
  put(project, FILES);
  const session = async (...scene) => (await play(...scene)).result.session;

  const finished = await session("wait for trust", ["plan", "Update the shop"]);
  const shop = publish("The shop", SHOP_STEPS, { notes: "Prices are in euros.", limits: { never: ["many/**"] } });
  await play("plan", ["resume", "--approve"], [shop]);
  await play("complete a plan", ["apply"], SHOP_WORK);
  await play("undo", ["undo", "greet"]);
  await play("redo", ["undo", "--redo"]);
  await play("add a rule", ["rules", "add", "Amounts are in cents", "--about", "billing"]);

  const sides = publish("Sides", [step("left"), step("right", { after: [] })]);
  const lanes = { left: work("left"), right: work("right") };
  const inLanes = (request) => lanes[currentStep(request)]?.shift() ?? sides;
  const parallel = await session("run in parallel", ["run", "--plan", "Write both sides", "--parallel", "2"], inLanes);

  await play("wait for consent", ["run", "Leave a stamp"], [outside("touch stamp.txt")]);
  const granted = await session("grant", ["resume", "--approve", "--always"], [done("Stamped.")]);

  const paused = await session("plan", ["plan", "Count"], [publish("Count", [step("one"), step("two")])]);
  await play("pause at --until", ["apply", "--until", "1", "--out", "paused.md"], work("one"));

  const colours = call("ask_user", { question: "Which colour?", options: ["red", "green"] });
  const question = await session("wait for an answer", ["run", "Paint it"], [write("primer.txt"), colours]);
  const consent = await session("wait for consent", ["run", "Make a folder"], [outside("mkdir made")]);

  const redraft = publish("Redraft", [step("draft"), step("final")]);
  const saved = await session("plan", ["plan", "Redraft it", "--out", "saved.md"], [redraft]);
  return { finished, parallel, granted, paused, question, consent, saved };
}

/** Kills a run in the middle of a command, once its heartbeat is on disk, and gives the session's id. */
export async function killInMidCall({ start, read, state }) {
  const slow = call("run_command", { command: "echo half >> log.txt; sleep 20" });
  const { child, ended } = start(["run", "Extend the log", "--json"], [slow]);
  const hasBeaten = () =>
    fs.readdirSync(join(state, "snapshots"), { recursive: true }).some((path) => path.includes("/alive/"));
  while (!(read("log.txt").includes("half") && hasBeaten())) {
    assert.equal(child.exitCode, null, "The run ended before it could be killed.");
    await sleep(50);
  }
  child.kill("SIGKILL");
  await ended;
  return (await start(["sessions", "--json"]).ended).lines[0].id;
}
