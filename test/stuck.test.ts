import { describe, expect, it } from "vitest";
import { bugs, fix, proving } from "./proof/support.ts";
import { call, done, together } from "./support/agents.ts";
import { folder } from "./support/folders.ts";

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

describe("a model that goes wrong is helped", () => {
  const told = (trial) => trial.model.requests.map(({ messages }) => messages.at(-1).text);

  it("with the second identical failure, even where a finish follows it in the reply", async () => {
    const edit = together(call("edit_file", { path: "src/a", old_text: "nope", new_text: "fixed" }), done());
    const wrongForm = call("write_file", { file: "src/a" });
    const replies = [edit, edit, wrongForm, wrongForm, done(), done(), write("src/a", "fixed\n"), done()];
    const trial = await proving(bugs("a"), [fix("a", { replies })]);
    expect((await trial.apply()).outcome).toBe("completed");
    expect(told(trial).slice(1, 7)).toEqual([
      expect.stringMatching(/^Not run/),
      expect.stringMatching(/edit_file has now failed 2 times.*write_file.*src\/a/),
      expect.stringMatching(/^Wrong arguments/),
      expect.stringContaining("path (string), content (string)"),
      expect.not.stringContaining("failed again"),
      expect.stringContaining("you have changed no file"),
    ]);
  });

  it("with nonsense in optional arguments, and with made-up paths", async () => {
    const elsewhere = folder({ "src/other": "" });
    const replies = [
      call("read_file", { path: "/made/up/test/a.sh", offset: 61537249, limit: -1 }),
      write("/made/up/test/a.sh", "true\n"),
      write(`${elsewhere}/src/a`, "scratch\n"),
      write("/path/to/project/src/a", "fixed\n"),
      call("finish", { outcome: "completed", summary: "Done.", output: [] }),
    ];
    const trial = await proving(bugs("a"), [fix("a", { replies })]);
    await trial.apply();
    expect(await trial.events("call_ended")).toMatchObject([
      { ok: true, output: expect.stringMatching(/no line 61537249.*\ngrep/) },
      { ok: false, output: expect.stringContaining("outside the project") },
      { ok: false, output: expect.stringContaining("outside the project") },
      { ok: true, files: [{ path: "src/a" }] },
      { ok: true },
    ]);
    expect(told(trial)[1]).toMatch(/limit made no sense.*taken to mean test\/a.sh/s);
    expect(await trial.marks()).toEqual(["proved"]);
  });
});
