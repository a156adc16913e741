import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { done, gate } from "../test/support/agents.ts";
import { folder } from "../test/support/folders.ts";
import { modelServer } from "../test/support/model-server.ts";
import { runScript, startScript } from "../test/support/scripts.ts";
import { Results } from "./results.ts";

const linesOf = (file) => fs.readFileSync(file, "utf8").trim().split("\n");

describe("npm run eval", () => {
  it("can be stopped in a trial and continued, and repeats nothing that it has scored", async () => {
    const out = join(folder(), "results.jsonl");
    const held = gate();
    const server = await modelServer(() => (server.requests.length === 4 ? held.pass(done()) : done()));
    const choice = ["--task", "crm-[1]", "--ablation", "none,no-checks", "--runs", "2", "--plan", "given"];
    const flags = [...server.flags, ...choice, "--out", out];

    const first = startScript("eval", flags);
    await held.reached;
    first.signal("SIGINT");
    expect(await first.ended).toMatchObject({ code: 130, stdout: expect.stringContaining("1 of 4 trials") });
    held.open();
    const [scored] = linesOf(out);

    const { code, stdout } = await runScript("eval", flags);
    expect([code, linesOf(out).length, linesOf(out)[0]]).toEqual([0, 4, scored]);
    expect(server.requests).toHaveLength(4 + 1 + 3 + 1);
    const rows = stdout.trim().split("\n").slice(-2);
    expect(rows.map((row) => row.split(/ +/).slice(0, -1).join(" "))).toEqual([
      "crm none 2 0 0 6 6 0 0 0 6",
      "crm no-checks 2 0 2 2 2 2 0 0 2",
    ]);
  });

  it("scores nothing where the model cannot be used", async () => {
    const out = join(folder(), "results.jsonl");
    const server = await modelServer(() => ({ status: 401, error: "Wrong key" }));
    const { code, stderr } = await runScript("eval", [...server.flags, "--task", "crm-*", "--out", out]);
    expect([code, server.requests.length, fs.readFileSync(out, "utf8")]).toEqual([1, 1, ""]);
    expect(stderr).toMatch(/key/i);
  });

  it("names the tasks where a filter matches none", async () => {
    const { code, stderr } = await runScript("eval", ["--model", "local", "--task", "js-*,rust-*"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/Nothing is named rust-\*.*py-stock/)]);
  });
});

describe("a file of results", () => {
  const counts = { moves: 1, amendments: 0, claims: 0, falseClaims: 0, gotThrough: 0, tokens: 9 };
  const conditions = { model: "a/b", plan: "own", maxMoves: 5, ablation: "none", task: "crm-1", run: 1 };
  const result = { ...conditions, ...counts, solved: true, outcome: "completed", faults: [], brokenLimits: [] };

  it("outlives a line that a crash cut short, and keeps other conditions apart", () => {
    const file = join(folder({ results: JSON.stringify(result).slice(0, 30) }), "results");
    new Results(file).add(result);
    const reopened = new Results(file);
    expect(reopened.get(conditions)).toEqual(result);
    for (const other of [{ model: "a/c" }, { plan: "given" }, { maxMoves: 6 }])
      expect(reopened.get({ ...conditions, ...other })).toBeUndefined();
  });

  it("is refused where it holds something else", () => {
    const file = join(folder({ "notes.md": "\n# Notes\n" }), "notes.md");
    expect(() => new Results(file)).toThrow(/Line 2 of .* is no result/);
  });
});
