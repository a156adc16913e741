import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bugs, fix, running, writing } from "../proof/support.ts";
import { call, done, scriptedAgent, scriptedSession } from "../support/agents.ts";
import { folder, git, put, repository } from "../support/folders.ts";
import { committing, IDENTITY, looking } from "./support.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const step = (id, command) => ({ id, check: "true", replies: running(command) });
const task = (project, script, options = {}) =>
  scriptedSession(script, { project, commit: true, env: IDENTITY, ...options });

test.each([1, 2])("each step gets one commit, which holds what passed (%i at a time)", async (parallel) => {
  const mended = fix("a", { replies: [writing({ "src/a": "wrong\n" }), writing({ "src/a": "fixed\n" })] });
  const idle = { id: "idle", check: "true", replies: [done()] };
  const p = await committing(bugs("a", "b"), [mended, fix("b", { needs: [] }), idle]);
  const { outcome, records } = await p.apply({ parallel });
  expect(outcome).toBe("completed");
  expect(p.subjects()).toEqual(["Start", "Do a", "Do b"]);
  expect(records.map(({ commit }) => commit)).toEqual([
    p.git("rev-parse", "HEAD~"),
    p.git("rev-parse", "HEAD"),
    undefined,
  ]);
  expect(p.git("show", "HEAD~:src/a")).toBe("fixed");
  expect(p.changedBy("HEAD")).toEqual(["M\tsrc/b"]);
  expect(p.git("log", "-1", "--format=%b")).toBe("Done.");
  expect(p.git("status", "--porcelain")).toBe("");
});

test("the user's staged, unstaged and untracked work stays as it was, even in the step's file", async () => {
  const p = await committing({ file: LINES, other: "old\n" }, [step("a", "sed -i s/5/step/ file")]);
  put(p.root, { file: LINES.replace("1", "staged"), other: "staged\n" });
  p.git("add", "-A");
  put(p.root, { file: LINES.replace("1", "staged").replace("9", "unstaged"), notes: "mine\n" });
  await p.apply();
  expect(p.changedBy("HEAD")).toEqual(["M\tfile"]);
  expect(p.git("show", "HEAD:file")).toBe(LINES.replace("5", "step").trim());
  expect(p.git("show", ":file")).toBe(LINES.replace("5", "step").replace("1", "staged").trim());
  expect(p.read("file")).toMatch(/staged.*step.*unstaged/s);
  expect(p.git("status", "--porcelain")).toBe("MM file\nM  other\n?? notes");
});

test.each([
  ["edits the user's own line", { file: "mine\n" }, "echo step > file", "file"],
  ["edits an untracked file", { notes: "mine\n" }, "echo step >> notes", "notes"],
  ["renames an untracked file", { notes: "mine\n" }, "mv notes moved", "moved"],
  ["deletes an edited file", { file: "mine\n" }, "rm file", "file"],
])("a step that %s pauses, and goes on once the user has committed the file", async (_, mine, command, path) => {
  const p = await committing({ file: "old\n" }, [step("a", `${command}; touch new`)]);
  put(p.root, mine);
  expect(await p.apply()).toMatchObject({
    outcome: "paused",
    reason: expect.stringContaining(`to ${path} cannot be parted`),
  });
  expect(p.subjects()).toEqual(["Start"]);
  p.git("add", path);
  p.git("commit", "-qm", "Mine");
  expect((await p.session.resume().result).outcome).toBe("completed");
  expect(p.changedBy("HEAD")).toEqual(["A\tnew"]);
  expect(p.model.requests).toHaveLength(2);
});

test("modes, links, deletions and odd names are committed, and ignored files and other repositories are not", async () => {
  const command = `chmod +x run; ln -s run link; rm gone; rm -r was; echo x > was; echo x > ':é "q"'; echo x > inner/file`;
  const replies = [call("write_file", { path: "out.log", content: "x" }), ...running(command)];
  const files = { run: "x\n", gone: "x\n", "was/folder": "x\n", ".gitignore": "*.log\n" };
  const p = await committing(files, [{ id: "a", check: "true", replies }]);
  git(p.root, "init", "-q", "inner");
  await p.apply();
  expect(p.git("ls-tree", "-r", "--format=%(objectmode) %(path)", "HEAD").split("\n")).toEqual([
    "100644 .gitignore",
    '100644 ":\\303\\251 \\"q\\""',
    "120000 link",
    "100755 run",
    "100644 was",
  ]);
  expect(p.git("status", "--porcelain")).toBe("?? inner/");
  expect(JSON.stringify(await p.events("notice"))).toContain("another repository holds them: inner/file");
});

test("line ends and filters are treated as git add treats them", async () => {
  const command = "sed -i s/5/step/ converted kept; echo quiet > a.up";
  const crlf = LINES.replaceAll("\n", "\r\n");
  const p = await committing({ converted: LINES, kept: crlf, ".gitattributes": "*.up filter=up\n" }, [
    step("a", command),
  ]);
  p.git("config", "core.autocrlf", "true");
  p.git("config", "filter.up.clean", "tr a-z A-Z");
  put(p.root, { converted: crlf.replace("1", "mine") });
  await p.apply();
  expect(p.git("show", "HEAD:converted")).toBe(LINES.replace("5", "step").trim());
  expect(p.git("show", "HEAD:kept")).toBe(crlf.replace("5", "step").trim());
  expect(p.git("show", "HEAD:a.up")).toBe("QUIET");
  expect(p.git("status", "--porcelain")).toBe("M converted");
});

test("a task with no plan is committed, from a subfolder and on a branch with no commit", async () => {
  const root = folder({ "app/mine": "x\n", staged: "x\n" });
  git(root, "init", "-q");
  git(root, "add", "staged");
  const { session } = await task(join(root, "app"), [writing({ "new.txt": "x\n" })]);
  const { records } = await session.run("Add a file\nwith an x").result;
  expect(records[0].commit).toBe(git(root, "rev-parse", "HEAD"));
  expect(looking(root).subjects()).toEqual(["Add a file"]);
  expect(git(root, "status", "--porcelain")).toBe("A  staged\n?? app/mine");
});

test("what a failed task left is committed with the task that finishes it", async () => {
  const root = repository();
  const givingUp = call("finish", { outcome: "failed", summary: "Half done." });
  const { session } = await task(root, [
    call("write_file", { path: "a", content: "1" }),
    givingUp,
    writing({ b: "2" }),
  ]);
  await session.run("Write a and b").result;
  await session.run("Go on").result;
  expect(looking(root).changedBy("HEAD")).toEqual(["A\ta", "A\tb"]);
});

test.each([
  ["not in a git repository", (root) => rmSync(join(root, ".git"), { recursive: true }), IDENTITY],
  [
    "does not know who you are",
    (root) => git(root, "config", "user.useConfigOnly", "true"),
    { GIT_CONFIG_NOSYSTEM: "1" },
  ],
  ["A merge is under way", (root) => put(root, { ".git/MERGE_HEAD": git(root, "rev-parse", "HEAD") }), IDENTITY],
  ["A rebase is under way", (root) => put(root, { ".git/rebase-merge/onto": "" }), IDENTITY],
])("before any model call: %s", async (why, spoil, env) => {
  const root = repository();
  spoil(root);
  const { session, model } = await task(root, [], { env });
  const result = await session.run("Do it", { plan: true }).result;
  expect(result).toMatchObject({ outcome: "failed", cause: "settings", reason: expect.stringContaining(why) });
  expect(model.requests).toEqual([]);
});

test("undo leaves the commit and says so, and the step's next commit replaces its work", async () => {
  const replies = [...running("echo one > file; touch first"), ...running("echo two > file")];
  const p = await committing({ file: "old\n" }, [{ id: "a", check: "true", replies }]);
  await p.apply();
  await p.session.send({ type: "undo", step: "a" });
  expect(p.git("status", "--porcelain")).toBe("M file\n D first");
  expect((await p.events("notice")).at(-1).text).toContain(`Commit ${p.git("rev-parse", "--short=7", "HEAD")} stays`);
  await p.session.resume().result;
  expect(p.changedBy("HEAD")).toEqual(["M\tfile", "D\tfirst"]);
  expect(p.git("status", "--porcelain")).toBe("");
});

test("a locked index stops the commit, and resume makes it", async () => {
  const p = await committing(bugs("a"), [fix("a")]);
  put(p.root, { ".git/index.lock": "" });
  expect((await p.apply()).reason).toContain("index.lock");
  rmSync(join(p.root, ".git/index.lock"));
  expect((await p.session.resume().result).outcome).toBe("completed");
  expect(p.subjects()).toEqual(["Start", "Do a"]);
});

test("a session that cannot commit goes on once it is told not to", async () => {
  const p = await committing({ file: "old\n" }, [step("a", "echo step > file")]);
  put(p.root, { file: "mine\n" });
  expect((await p.apply()).outcome).toBe("paused");
  const { agent } = scriptedAgent([], { project: p.root, env: p.env, commit: false });
  expect((await (await agent.openSession(p.session.id)).resume().result).outcome).toBe("completed");
  expect(p.subjects()).toEqual(["Start"]);
});
