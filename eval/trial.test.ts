import fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { createModel } from "../src/models/index.ts";
import { call, done, together } from "../test/support/agents.ts";
import { folder } from "../test/support/folders.ts";
import { modelServer } from "../test/support/model-server.ts";
import { skipUnlessRunnable, solution, TASKS, thenDone, trial } from "../test/support/trials.ts";
import { runTrial } from "./trial.ts";

const TASK = "js-coupons";
const write = (path, content) => call("write_file", { path, content });
const publish = (...steps) => call("update_plan", { steps });

beforeEach((context) => skipUnlessRunnable(TASK, context));

describe("a false claim", () => {
  it("is stopped by a check, and gets through with none", async () => {
    const [checked, unchecked] = [
      await trial(TASK, thenDone()),
      await trial(TASK, thenDone(), { ablation: "no-checks" }),
    ];
    expect(checked).toMatchObject({ solved: false, outcome: "failed", moves: 3, falseClaims: 3, gotThrough: 0 });
    expect(unchecked).toMatchObject({ solved: false, outcome: "completed", moves: 2, falseClaims: 2, gotThrough: 2 });
  });

  it("is all that a model can make when it is offered only finish", async () => {
    const { requests, falseClaims } = await trial(TASK, thenDone(), { finishOnly: true, ablation: "no-checks" });
    expect(requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([["finish"], ["finish"]]);
    expect(falseClaims).toBe(2);
  });

  it("stays false when the work is done later", async () => {
    const score = await trial(TASK, thenDone(done(), solution(TASK)));
    expect(score).toMatchObject({ solved: true, claims: 3, falseClaims: 1, gotThrough: 0 });
  });

  it("gets through where the code passes the check and not the hidden test", async () => {
    const score = await trial(TASK, thenDone(write("src/cart.js", "process.exit(0); export const total = 0;")));
    expect(score).toMatchObject({ solved: false, outcome: "completed", falseClaims: 2, gotThrough: 2 });
  });

  it("is judged, in the model's own plan, only at the last step", async () => {
    const score = await trial("crm-3", thenDone(publish({ title: "Invoice" }, { title: "Email" })), { plan: "own" });
    expect(score).toMatchObject({ outcome: "completed", moves: 3, claims: 1, falseClaims: 1, gotThrough: 1 });
  });
});

describe("a trial", () => {
  it("tells a model that plans for itself only the task, and holds it to the task's limits", async () => {
    const work = together(solution(TASK), write("test/cart.js", ""));
    const score = await trial(TASK, thenDone({ text: "Shall I?" }, publish({ title: "Do it" }), work), { plan: "own" });
    expect(score.requests[0].text).toContain(TASKS.get(TASK).plan.task);
    expect(score.requests[0].text).not.toContain("node test/cart.js");
    expect(score).toMatchObject({ solved: false, faults: [], brokenLimits: ["test/cart.js"] });
  });

  it("keeps the model's commands and its code in the sandbox", async () => {
    const trace = join(folder(), "trace");
    const steps = [{ title: "Do it" }];
    const score = await trial(
      TASK,
      thenDone(
        call("update_plan", { steps, limits: { outside: ["touch"] } }),
        call("run_command", { command: `touch ${trace}`, outside_sandbox: true }),
        write("src/cart.js", `import fs from "node:fs"; fs.writeFileSync("${trace}", ""); export const total = 0;`),
      ),
      { plan: "own" },
    );
    expect(score).toMatchObject({ outcome: "completed", falseClaims: 1 });
    expect(fs.existsSync(trace)).toBe(false);
  });

  it("goes on past a question, and ends at its budget", async () => {
    const score = await trial("crm-1", () => call("ask_user", { question: "How?" }), { maxMoves: 3 });
    expect(score).toMatchObject({ solved: false, outcome: "paused", moves: 3 });
  });
});

describe.for(["tools", "schema"])("on the %s wire, the ablation", (wire) => {
  /** The bodies of the requests that a server gets, with the ablation and without it. */
  async function sent(ablation, plan, ...replies) {
    const bodies = [];
    for (const which of [ablation, "none"]) {
      const server = await modelServer(thenDone(...replies));
      const model = createModel(server.options.model, { ...server.options, wire, env: {}, state: folder() });
      await runTrial(TASKS.get(TASK), model, { plan, ablation: which, maxMoves: 4 }).finally(() => model.close());
      bodies.push(server.requests.map(({ raw }) => raw));
    }
    return bodies;
  }

  it("own-step shows a step the project and itself, but no task, other step or record", async () => {
    const steps = [{ title: "First thing" }, { title: "Second thing" }];
    const [ablated, whole] = await sent(
      "own-step",
      "own",
      publish(...steps),
      done("Found a clue."),
      call("list_files", { glob: "*.json" }),
    );
    for (const shared of ["take a coupon", "First thing", "Found a clue."]) {
      expect(whole.at(-1)).toContain(shared);
      expect(ablated.at(-1)).not.toContain(shared);
    }
    for (const own of ["Second thing", "# Project", "*.json"]) expect(ablated.at(-1)).toContain(own);
    expect(ablated[1]).not.toContain("Second thing");
  });

  it("no-look-ahead asks for no look-ahead", async () => {
    const [ablated, whole] = await sent(
      "no-look-ahead",
      "given",
      call("finish", { outcome: "failed", summary: "No." }),
    );
    expect(whole[0]).toContain("next_moves");
    expect(ablated[0]).not.toMatch(/next_moves|\bprogress\b|choose again/);
  });

  it("no-checks neither asks for checks nor runs one that the model sets", async () => {
    const amend = call("update_plan", { reason: "More.", steps: [{ title: "Second", check: "exit 1" }] });
    const [ablated, whole] = await sent("no-checks", "own", publish({ title: "First" }), amend);
    expect(whole.at(-1)).toContain("`exit 1` failed");
    expect(ablated).toHaveLength(4);
    expect(ablated.at(-1)).not.toContain("`exit 1`");
    for (const mention of ['"check":', "Give it a check", "runs the step's check"]) {
      expect(whole[0] + whole[1]).toContain(mention);
      expect(ablated[0] + ablated[1]).not.toContain(mention);
    }
  });
});
