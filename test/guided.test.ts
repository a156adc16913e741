import { describe, expect, it } from "vitest";
import { scriptedModel } from "waymark/testing";
import { bugs, fix, proving, writing } from "./proof/support.ts";
import { call, done, gate, lastText } from "./support/agents.ts";
import { git, put } from "./support/folders.ts";
import { on } from "./support/hooks.ts";
import { modelServer } from "./support/model-server.ts";

const block = (text) => ({ text: `\`\`\`\n${text}\n\`\`\`` });
const FIXED = block("fixed");
const guiding = (files, steps, more, options = {}) => proving(files, steps, { guided: true, more, ...options });
const notices = async (trial) => (await trial.events("notice")).map(({ text }) => text).join("\n");

describe("a guided step", () => {
  it("is written, checked, proved, committed and undone like any other", async () => {
    const trial = await guiding(
      { ...bugs("a"), "src/a": "broken\r\n" },
      [fix("a", { check: "grep -q fixed src/a" })],
      [FIXED],
      { commit: true },
    );
    git(trial.root, "config", "user.name", "test");
    git(trial.root, "config", "user.email", "test@example.invalid");
    expect((await trial.apply()).outcome).toBe("completed");
    expect([await trial.marks(), trial.read("src/a")]).toEqual([["proved"], "fixed\r\n"]);
    expect(await trial.record("a")).toMatchObject({
      summary: "Changed src/a.",
      commit: git(trial.root, "rev-parse", "HEAD"),
    });
    expect(trial.model.requests).toMatchObject([{ tools: [], text: expect.stringContaining("broken") }]);
    await trial.session.send({ type: "undo" });
    expect(trial.read("src/a")).toBe("broken\r\n");
  });

  it("starts each try from the file as it was, with the failure, until the tries are spent", async () => {
    const trial = await guiding(bugs("a"), [fix("a")], [block("first"), block("first"), block("second"), FIXED], {
      tries: 2,
    });
    expect((await trial.apply()).outcome).toBe("failed");
    expect(await trial.events("check_ended")).toHaveLength(2);
    expect(trial.lastTold()).toMatch(/\nbroken\n.*a is broken.*same as the wrong answer/s);
    expect(trial.lastTold()).not.toContain("first");

    put(trial.root, { "src/a": "by hand\n" });
    expect((await trial.session.resume({ retry: "a", message: "Say fixed." }).result).outcome).toBe("completed");
    expect(trial.lastTold()).toMatch(/by hand.*The user adds: .*Say fixed/s);
  });

  it("does not show a secret file that an earlier try has deleted", async () => {
    const step = fix("a", { files: ["src/a", ".env"], check: "sh test/a.sh && test ! -e .env" });
    const trial = await guiding({ ...bugs("a"), ".env": "KEY=hunter2\n" }, [step], [block("wrong"), FIXED]);
    expect([(await trial.apply()).outcome, trial.read(".env")]).toEqual(["completed", undefined]);
    expect(trial.model.requests.map(({ text }) => text.includes("hunter2"))).toEqual([false, false]);
  });

  it("never writes a reply that is cut or elides, and fails after four", async () => {
    const server = await modelServer([
      { ...FIXED, truncated: true },
      { text: "```\nfixed" },
      block("fixed\n# ... the rest"),
      { text: "Done!" },
    ]);
    const trial = await guiding(bugs("a"), [fix("a")], [], server.options);
    expect((await trial.apply()).outcome).toBe("failed");
    expect([trial.read("src/a"), await trial.events("call_started")]).toEqual(["broken\n", []]);
    expect((await trial.record("a")).summary).toContain("no usable content for src/a in 4 replies");
  });

  it("does not overwrite what the user saves while the model writes", async () => {
    const saving = (path) => () => {
      put(trial.root, { [path]: "mine\n" });
      return FIXED;
    };
    const replies = [saving("src/a"), block("mine\nfixed"), saving("new"), block("mine\nfixed")];
    const trial = await guiding(bugs("a"), [fix("a", { files: ["src/a", "new"] })], replies);
    expect((await trial.apply()).outcome).toBe("completed");
    expect([trial.read("src/a"), trial.read("new")]).toEqual(["mine\nfixed\n", "mine\nfixed\n"]);
  });

  it("asks again where the user speaks while the model writes", async () => {
    const overtaken = async () => {
      await trial.session.send({ type: "message", text: "No, say fixed." });
      return block("other");
    };
    const trial = await guiding(bugs("a"), [fix("a")], [overtaken, FIXED], { tries: 1, proof: false });
    expect((await trial.apply()).outcome).toBe("completed");
    expect(trial.lastTold()).toContain("No, say fixed.");
  });

  it("sends CommonJS back where the file is an ES module", async () => {
    const replies = [block("module.exports = 1;"), block("export default 1;")];
    const trial = await guiding(
      { "package.json": '{ "type": "module" }' },
      [{ id: "a", files: ["src/a.js"] }],
      replies,
    );
    await trial.apply();
    expect(trial.read("src/a.js")).toBe("export default 1;\n");
  });

  it("that fails goes to the fallback model, with its tools", async () => {
    const fallbackModel = scriptedModel([writing({ "src/a": "fixed\n" })]);
    const trial = await guiding(bugs("a"), [fix("a")], [block("wrong")], { tries: 1, proof: false, fallbackModel });
    expect((await trial.apply()).outcome).toBe("completed");
  });

  it("shows no file past a hook that guards reading", async () => {
    const hooks = on("PreToolUse", "exit 2", { matcher: "Read" });
    const steps = [
      { id: "new", details: "Like a.txt", files: ["b.txt"] },
      { id: "old", files: ["a.txt"], replies: [done()] },
    ];
    const trial = await guiding({ "a.txt": "HUSH" }, steps, [FIXED], { hooks });
    expect((await trial.apply()).outcome).toBe("completed");
    expect(trial.model.requests.map(({ text }) => text).join()).not.toContain("HUSH");
  });

  it("takes several files in turn, deletes last, and goes on from the log in another run", async () => {
    const step = { id: "a", files: ["old one", "b/new", "index"], check: 'test ! -e "old one"' };
    const trial = await guiding({ "old one": "kept\n", index: "old\n" }, [step], [block("kept"), block("new")], {
      maxMoves: 1,
    });
    expect((await trial.apply()).outcome).toBe("paused");
    expect(trial.lastTold()).toMatch(/old one:\n```text\nkept.*new file b\/new/s);
    expect((await trial.session.resume().result).outcome).toBe("completed");
    expect((await trial.record("a")).summary).toBe("Created b/new. Changed index. Deleted old one.");
    expect([trial.read("old one"), trial.model.requests.length]).toEqual([undefined, 2]);
  });

  it("asks before a deletion that the plan leaves open, and makes none that the limits bar", async () => {
    const step = { id: "a", title: "Remove the leftover", files: ["junk"], check: "! ls | grep -q ju" };
    const trial = await guiding({ junk: "x\n" }, [step], [block(""), { text: "Answer: yes" }]);
    expect([(await trial.apply()).outcome, trial.read("junk")]).toEqual(["completed", undefined]);

    const barred = await guiding({ junk: "x\n" }, [{ ...step, title: "Delete junk" }], [], {
      limits: { never_run: ["rm"] },
    });
    expect([(await barred.apply()).outcome, barred.read("junk")]).toEqual(["failed", "x\n"]);
  });

  it("with no check is not verified, and must change something", async () => {
    const steps = ["a", "b"].map((id) => fix(id, { check: undefined }));
    const trial = await guiding(bugs("a", "b"), steps, [FIXED, ...Array(4).fill(block("broken"))]);
    await trial.apply();
    expect(await trial.marks()).toEqual(["unverified", "failed"]);
  });

  it("runs beside others, and after an interruption", async () => {
    const held = gate();
    const replies = [FIXED, () => held.pass(FIXED), FIXED, FIXED];
    const trial = await guiding(bugs("a", "b"), [fix("a", { after: [] }), fix("b", { after: [] })], replies);
    const running = trial.apply({ parallel: 2 });
    await held.reached;
    await trial.session.send({ type: "interrupt" });
    expect((await running).outcome).toBe("interrupted");
    held.open();
    expect((await trial.session.resume().result).outcome).toBe("completed");
    expect(await trial.marks()).toEqual(["proved", "proved"]);
  });

  it.each([
    [undefined, "it lists no files"],
    [["src/*"], "src/* is a pattern"],
    [["src"], "src is a folder"],
    [["long"], "long is too long"],
    [[".env"], ".env is a secret file"],
    [["../outside"], "../outside cannot be read"],
    [["barred"], "barred is beyond the limits"],
  ])("with the files %s is left to the model's tools", async (files, why) => {
    const project = { ...bugs("a"), long: "some text\n".repeat(1000), ".env": "KEY=hush\n" };
    const trial = await guiding(project, [{ id: "a", files, replies: [done()] }], [], {
      limits: { never: ["barred"] },
    });
    expect((await trial.apply()).outcome).toBe("completed");
    expect(await notices(trial)).toContain(`is not guided, because ${why}`);
    expect(trial.model.requests[0].text).not.toContain("hush");
  });
});

describe("steps are guided", () => {
  it.each([
    ["ollama", 1.7e9, undefined, true],
    ["openai-compatible", 1.7e9, undefined, true],
    ["ollama", 3.2e9, undefined, false],
    ["openai-compatible", undefined, undefined, false],
    ["ollama", 1.7e9, false, false],
  ])("through %s with %s parameters and the option %s: %s", async (provider, parameters, guided, expected) => {
    const server = await modelServer([expected ? FIXED : writing({ "src/a": "fixed\n" })], { parameters });
    const trial = await proving(bugs("a"), [fix("a")], { ...server.via(provider).options, guided, proof: false });
    expect((await trial.apply()).outcome).toBe("completed");
    const [{ tools, body }] = server.requests;
    expect([tools.length === 0, (body.options ?? body).temperature !== undefined]).toEqual([expected, expected]);
  });

  it.each([
    ["schema", undefined, "completed"],
    ["schema", false, "paused"],
    ["tools", undefined, "paused"],
  ])("once a model on the %s wire is stuck, with the option %s: %s", async (wire, guided, outcome) => {
    const server = await modelServer(({ system }) =>
      system.includes("Agent mode") ? call("read_file", { path: "no" }) : FIXED,
    );
    const trial = await proving(bugs("a"), [fix("a")], { ...server.options, wire, guided, proof: false });
    expect((await trial.apply()).outcome).toBe(outcome);
  });
});

it("a question in Chat goes as the user's own message, with the rest in the system prompt", async () => {
  const trial = await proving({ "AGENTS.md": "Be kind.\n" }, ["a"], { more: [{ text: "Hello." }, { text: "Bye." }] });
  await trial.session.ask("Say hello.").result;
  await trial.session.ask("And now?").result;
  const [first, second] = trial.model.requests;
  expect(first.messages).toEqual([{ role: "user", text: "Say hello." }]);
  expect(first.system).toMatch(/Be kind.*Do a/s);
  expect([second.system, lastText(second)]).toEqual([first.system, "And now?"]);
});
