import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { formatPlan } from "../../src/plan/file/format.ts";
import { git, put } from "../support/folders.ts";
import { startModelServer } from "../support/model-server.ts";
import { planOf } from "../support/plans.ts";
import { dice } from "./dice.ts";
import { worker } from "./model.ts";

export const STEPS = ["a", "b", "c", "d"];
export const checkOf = (id) => `grep -q '${id} done' shared.txt && grep -qx ${id} ${id}.log`;
/** What that check would say, without the cost of three processes. */
export function passes({ cwd }, id) {
  const read = (path) => fs.readFileSync(join(cwd, path), "utf8");
  return read("shared.txt").includes(`${id} done`) && read(`${id}.log`).split("\n").includes(id);
}

const HUNG_MS = 300_000;
/** These processes end too soon to gain from it. */
const NO_OPTIMISER = ["--no-opt", "--liftoff-only", "--single-threaded"];

/** One story's project, state folder and model, and all that the search remembers of it. Odd seeds run in parallel. */
export async function newWorld(seed, { dist, scratch, disks, createAgent }) {
  const [cwd, state, home] = [disks.project.path, disks.state.path, scratch].map((path) => join(path, `seed-${seed}`));
  put(cwd, {
    ".gitignore": "ignored.txt\n",
    "ignored.txt": "",
    "notes.txt": "Notes\n",
    "shared.txt": STEPS.map((id) => `${id} to do\r\n${id} 1\r\n${id} 2\r\n${id} 3\r\n`).join(""),
    ...Object.fromEntries(STEPS.flatMap((id) => [`old/${id}`, `${id}.log`].map((path) => [path, `${path}\n`]))),
  });
  git(cwd, "init", "-qb", "main", "--template=");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-qm", "Start");
  put(home, { "plan.md": formatPlan(planOf(STEPS.map((id) => ({ id, after: [], check: checkOf(id) })))) });
  for (const folder of [state, join(scratch, "compiled")]) fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync(join(scratch, "compiled"), join(state, "compiled"));

  const plot = dice(seed, "plot");
  const model = await startModelServer(worker([plot.pick(STEPS), plot.pick(STEPS)], () => world.whileThinking?.()));
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: home, WAYMARK_HOME: state, ...model.env };
  const started = [];
  const world = {
    seed,
    cwd,
    state,
    disks,
    model,
    plan: join(home, "plan.md"),
    parallel: seed % 2 === 1 ? 3 : 1,
    dice: { plot, user: dice(seed, "user"), thinking: dice(seed, "thinking"), damage: dice(seed, "damage") },
    story: [],
    /** What struck, and what was judged, by kind. */
    counts: {},
    /** Each line that the user wrote and has not removed, with its file. */
    written: new Map(),
    /** Steps with an undo or a redo that a fault cut short, and that was not repeated. */
    halfReversed: new Set(),
    /** Each forbidden file that a completed step left, with why that was in order. */
    forbidden: new Map(),
    /** Steps whose checks the user may have broken, and that have not been seen to pass since. */
    spoiled: new Set(),
    damaged: new Set(),
    whileThinking: undefined,
    tell: (line) => world.story.push(line),
    count(kind) {
      world.counts[kind] = (world.counts[kind] ?? 0) + 1;
    },
    start(args) {
      started.push(startCommand([join(dist, "waymark.cjs"), ...args, "--json"], { cwd, env }));
      return started.at(-1);
    },
    /** Opens the latest session as another process would, which also ends a run that has lost its lease. */
    async withSession(use) {
      const agent = createAgent({ project: cwd, env });
      try {
        const [latest] = await agent.sessions();
        return latest && (await use(await agent.openSession(latest.id)));
      } finally {
        await agent.close();
      }
    },
    view: () => world.withSession((session) => session.view()),
    async close() {
      for (const { child } of started) child.kill("SIGKILL");
      await Promise.all([...started.map(({ ended }) => ended), model.close()]);
      for (const disk of Object.values(disks)) disk.free();
      for (const folder of [cwd, state, home]) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  return world;
}

function startCommand(argv, options) {
  const stdio = ["ignore", "pipe", "pipe"];
  const child = spawn(process.execPath, [...NO_OPTIMISER, ...argv], {
    ...options,
    stdio,
    timeout: HUNG_MS,
    killSignal: "SIGABRT",
  });
  const streams = [child.stdout, child.stderr];
  let output = "";
  for (const stream of streams) stream.setEncoding("utf8").on("data", (text) => (output += text));
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, output }));
  /** Resolves with true once the output fits, or with false if the process ends first. */
  const prints = (fits) =>
    new Promise((resolve) => {
      const look = () => fits(output) && resolve(true);
      look();
      for (const stream of streams) stream.on("data", look);
      ended.then(() => resolve(false));
    });
  return { child, ended, prints, lines: () => output.split("\n").length - 1 };
}
