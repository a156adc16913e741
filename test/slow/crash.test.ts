import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createAgent } from "../../src/index.ts";
import { formatPlan } from "../../src/plan/file/format.ts";
import { move } from "../cli/scenes.ts";
import { machine } from "../support/cli.ts";
import { folder, repository, tree } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";
import { planOf } from "../support/plans.ts";
import { standing, stepOf } from "../support/steps.ts";

const SEED = Number(process.env.CRASH_SEED ?? 4);
const KILLS = Number(process.env.CRASH_KILLS ?? 200);
const IDS = Array.from({ length: 20 }, (_, n) => `s${n + 10}`);

/** A kill comes some milliseconds after some number of events. After no event, it falls in the start-up. */
const moment = fc.oneof(
  { weight: 6, arbitrary: fc.record({ events: fc.integer({ min: 1, max: 30 }), delay: fc.nat(25) }) },
  { weight: 1, arbitrary: fc.record({ events: fc.constant(0), delay: fc.nat(400) }) },
);

test.each([
  [KILLS, "in order", 1],
  [Math.ceil(KILLS / 2), "three at a time", 3],
])(
  "%i kills of a 20-step plan, %s, lose nothing and repeat nothing unannounced",
  { timeout: 3_600_000 },
  async (kills, _, parallel) => {
    const moments = fc.sample(moment, { seed: SEED + parallel, numRuns: kills, unbiased: true });
    while (moments.length > 0) {
      const project = await crashProject(parallel);
      const before = tree(project.cwd);
      const ended = await applyThroughKills(project, moments);
      expect(project.model.errors).toEqual([]);
      expect(standing(ended)).toEqual(Object.fromEntries(IDS.map((id) => [id, "verified"])));
      expect(ended.result.records.map(({ proved }) => proved)).toEqual(IDS.map(() => true));
      expectRightTree(project, before);
      const session = await project.agent.openSession(ended.result.session);
      await expectNoSilentRepeat(project, session, parallel);
      for (const step of IDS.toReversed()) await session.send({ type: "undo", step });
      expect(tree(project.cwd)).toEqual({ ...before, "checks.log": expect.anything() });
    }
  },
);

async function crashProject(parallel) {
  const outside = join(folder({ log: "" }), "log");
  const interrupted = Object.fromEntries(IDS.map((id) => [id, new Set()]));
  const model = await modelServer(worker(outside, interrupted));
  const files = { ".gitignore": "checks.log\n", "checks.log": "", shared: IDS.map((id) => `${id} to do\r\n`).join("") };
  const cwd = repository({ ...files, ...Object.fromEntries(IDS.map((id) => [`old/${id}`, id])) });
  const user = await machine({ cwd, model });
  const steps = IDS.map((id) => ({ id, after: [], check: `echo ${id} >> checks.log; grep '${id} done' shared` }));
  const plan = join(folder({ "plan.md": formatPlan(planOf(steps)) }), "plan.md");
  const agent = createAgent({ project: cwd, env: user.env });
  onTestFinished(() => agent.close());
  const flags = ["--json", "--allow", "*", "--parallel", String(parallel)];
  return { ...user, model, plan, agent, flags, outside, interrupted };
}

/**
 * A model that decides from what it is sent. Each command logs a serial number of its own, so one that the engine ran
 * twice shows as a repeated number. It repeats a call only where it is told that the call was interrupted.
 */
function worker(outside, interrupted) {
  let serial = 0;
  return (request) => {
    const id = stepOf(request);
    const log = `echo ${id} ${++serial} >>`;
    const calls = [
      ["read_file", { path: `new/${id}` }],
      ["write_file", { path: `new/${id}`, content: id }],
      ["run_command", { command: `${log} new/${id}.log; rm -f old/${id}; sed -i 's/${id} to do/${id} done/' shared` }],
      ["run_command", { command: `${log} '${outside}'`, outside_sandbox: true }],
      ["finish", { outcome: "completed", summary: "Done." }],
    ];
    const last = request.messages.findLast(({ role }) => role === "assistant")?.calls[0];
    const result = request.messages.findLast(({ role }) => role === "tool");
    const [step, index] = last?.arguments.progress.split(" ") ?? [];
    let next = step === id ? Number(index) + 1 : 0;
    if (step === id && result.text.startsWith("Interrupted")) {
      interrupted[id].add(result.id);
      next = last.name === "run_command" ? next - 1 : 0;
    }
    if (!calls[next]) throw new Error(`Step ${id} did not end: ${request.messages.at(-1).text}`);
    return move(calls[next][0], { ...calls[next][1], progress: `${id} ${next}` });
  };
}

/** Takes moments from the list until a run is left to end. */
async function applyThroughKills({ agent, start, plan, flags }, moments) {
  for (;;) {
    const [latest] = await agent.sessions();
    const begun = latest?.plan && latest.plan.status !== "ready";
    const running = start([...(begun ? ["resume"] : ["apply", plan]), ...flags]);
    if (moments.length > 0) {
      const { events, delay } = moments[0];
      const due = running.prints(new RegExp(`^(.*\\n){${events}}`)).then(() => sleep(delay));
      await Promise.race([due.catch(() => {}), running.ended]);
      running.signal("SIGKILL");
    }
    const ended = await running.ended;
    if (!ended.signal) return ended;
    moments.shift();
  }
}

function expectRightTree({ cwd }, before) {
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  const kept = Object.keys(before).filter((path) => !path.startsWith("old/"));
  const added = ["new", ...IDS.flatMap((id) => [`new/${id}`, `new/${id}.log`])];
  // Merging a parallel step removes the folder that it empties; `rm` does not.
  const names = (paths) => paths.filter((path) => path !== "old").sort();
  expect(names(Object.keys(tree(cwd)))).toEqual(names([...kept, ...added]));
  expect(read("shared")).toBe(IDS.map((id) => `${id} done\r\n`).join(""));
  expect(IDS.map((id) => read(`new/${id}`))).toEqual(IDS);
}

async function expectNoSilentRepeat({ cwd, outside, interrupted }, session, parallel) {
  const linesOf = (file, id) =>
    readFileSync(file, "utf8")
      .split("\n")
      .filter((line) => line.startsWith(id));
  const notices = [];
  for await (const event of session.events({ follow: false })) if (event.type === "notice") notices.push(event.text);
  for (const id of IDS) {
    const ran = [...linesOf(join(cwd, `new/${id}.log`), id), ...linesOf(outside, id)];
    expect(new Set(ran).size).toBe(ran.length);
    expect(ran.length).toBeGreaterThanOrEqual(2);
    expect(ran.length).toBeLessThanOrEqual(2 + interrupted[id].size);
    // A parallel step's check is also run again for each later step that is merged on top of it.
    if (parallel > 1) continue;
    const reruns = notices.filter((text) => text.includes(id) && text.includes("runs again"));
    expect(linesOf(join(cwd, "checks.log"), id).length).toBeLessThanOrEqual(1 + reruns.length);
  }
}
