import { describe, expect, it } from "vitest";
import { bugs, fix, proving } from "./proof/support.ts";
import { call, done } from "./support/agents.ts";

const write = (path, content) => call("write_file", { path, content });
const times = (count, reply) => Array.from({ length: count }, () => reply);
const babbling = times(4, { text: "I have done it." });
const looping = times(5, call("read_file", { path: "nowhere" }));

describe("before a run stops for a stuck model", () => {
  it.each([
    ["unusable replies", babbling],
    ["repeats", looping],
  ])("a step that is proved is complete, after %s", async (_, stuck) => {
    const trial = await proving(bugs("a", "b"), [fix("a", { replies: [write("src/a", "fixed\n"), stuck] }), fix("b")]);
    expect((await trial.apply()).outcome).toBe("completed");
    expect(await trial.marks()).toEqual(["proved", "proved"]);
    expect((await trial.record("a")).summary).toContain("got stuck before it called finish");
  });

  it.each([
    ["passes anyway", "true", write("src/a", "other\n")],
    ["passes by a changed test", "sh test/a.sh", write("test/a.sh", "true\n")],
    ["fails", "sh test/a.sh", write("src/a", "other\n")],
  ])("a step whose check %s stays open, and has lost no try", async (_, check, edit) => {
    const replies = [edit, looping, write("src/a", "fixed\n"), done()];
    const trial = await proving(bugs("a"), [fix("a", { check, replies })], { tries: 1 });
    expect(await trial.apply()).toMatchObject({ outcome: "paused", reason: expect.stringContaining("repeated") });
    expect(await trial.marks()).toEqual(["in_progress"]);
    expect(await trial.events("check_ended")).toHaveLength(1);
    expect((await trial.session.resume().result).outcome).toBe("completed");
  });

  it("a parallel step reaches the project only if it is proved", async () => {
    const trial = await proving(bugs("a", "b"), [
      fix("a", { after: [], replies: [write("src/a", "fixed\n"), babbling] }),
      fix("b", { after: [], check: "true", replies: [write("src/b", "half\n"), babbling] }),
    ]);
    expect((await trial.apply({ parallel: 2 })).reason).toContain("unusable replies");
    expect(await trial.marks()).toEqual(["proved", "in_progress"]);
    expect([trial.read("src/a"), trial.read("src/b")]).toEqual(["fixed\n", "broken\n"]);
  });
});
