import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { launch, machine } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { planText, scene } from "./scenes.ts";

test("--version prints the package's version", async () => {
  const { run } = await machine();
  expect(await run(["--version"])).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
});

test("every command and flag in the help is in the manual", async () => {
  const { run } = await machine();
  const manual = readFileSync(join(import.meta.dirname, "../../docs/cli.md"), "utf8");
  const [general, resume] = await Promise.all([run(["--help"]), run(["--help", "resume"])]);
  const commands = [...general.stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(["ask", "plan", "apply", "run", "resume", "undo", "doctor"]));
  for (const name of commands.filter((word) => word !== "waymark")) expect(manual).toContain(`\`waymark ${name}`);
  expect(resume.stdout).toContain("waymark resume --approve --always");
  for (const flag of `${general.stdout}${resume.stdout}`.match(/--[a-z-]+/g)) expect(manual).toContain(flag);
});

test.each([
  [["aply"], "Unknown command 'aply'. Did you mean apply?"],
  [["fix the bug"], "needs a terminal. Put plan, run or ask before it."],
  [["plan"], "The task is empty"],
  [["plan", " "], "The task is empty"],
  [["plan", "x", "--ouy", "f"], "Did you mean --out?"],
  [["run", "x", "--max-moves", "1.5"], "whole number"],
  [["run", "x", "--only", ""], "must not be empty"],
  [["resume", "--approve", "--reject"], "cannot be used with"],
  [["resume", "--always"], "--always goes with --approve"],
  [["sessions", "--cwd", "nowhere"], "nowhere is not one"],
  [["show", "missing.md"], "Cannot read missing.md: there is no such file."],
  [["show", "/dev/zero"], "larger than 20 MB"],
  [["apply"], "no plan yet"],
  [["undo"], "changed nothing"],
  [["resume"], "nothing to resume"],
  [["resume", "--session", "absent"], "absent"],
  [["ask", "x", "--model", "nobody/x"], "nobody"],
])("%j is one line on stderr and exit code 2", async (args, cause) => {
  const { run } = await machine();
  const { code, stdout, stderr } = await run(args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(cause);
  expect(stderr.trimEnd()).not.toContain("\n");
});

test("under --json an error is a line of JSON too", async () => {
  const { run } = await scene([], { "plan.md": "1. First\n   - id: a\n2. Second\n   - id: a\n" });
  const { code, events, stderr } = await run(["--json", "apply", "plan.md"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^plan\.md: line \d/);
  expect(events).toEqual([{ type: "error", code: "invalid", message: stderr.trim() }]);
});

test("a missing key is a sentence that names its variable", async () => {
  const { run } = await machine();
  const { code, stderr, result } = await run(["ask", "Hi", "--model", "anthropic/x", "--json"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^.*ANTHROPIC_API_KEY.*\n$/);
  expect(result).toMatchObject({ type: "result", outcome: "failed", cause: "settings", plan: null });
});

test("words are joined, a quoted dash is text, and flags may come first", async () => {
  const { run, model } = await scene(() => ({ text: "An answer." }));
  const asked = await run(["--max-moves", "3", "ask", "--force is ignored:", "why", "--", "--now?"]);
  expect(asked).toMatchObject({ code: 0, stdout: "An answer.\n" });
  expect(model.requests[0].text).toContain("--force is ignored: why --now?");
  expect(model.requests[0].tools).toEqual([]);
});

test("a task on standard input may be UTF-16 with CRLF", async () => {
  const { run, model } = await scene([{ text: "Да." }]);
  const { code } = await run(["ask", "-"], { input: Buffer.from("\ufeffПривет\r\n$(touch x)\r\n", "utf16le") });
  expect(code).toBe(0);
  expect(model.requests[0].text).toContain("Привет\n$(touch x)");
});

test("show FILE touches no state, and finds the file from --cwd", async () => {
  const state = folder();
  const { run } = await machine({ env: { WAYMARK_HOME: state } });
  const project = folder({ "plan.md": "Sure!\r\n\r\n1) First\r\n2) Second\r\n" });
  const { result } = await run(["--cwd", project, "show", "plan.md", "--json"]);
  expect(result.steps).toMatchObject([{ title: "First", status: "pending" }, { id: "s2" }]);
  expect(readdirSync(state)).toEqual([]);
});

test("a long result arrives whole, a reader that leaves is no error, and a full disk is one", async () => {
  const names = Array.from({ length: 1500 }, (_, index) => `file${index}`);
  const { run, command, cwd, env } = await scene([], { "plan.md": planText(...names) });
  const piped = (tail) =>
    launch("bash", ["-o", "pipefail", "-c", `"$0" "$1" show plan.md ${tail}`, process.execPath, command], { cwd, env });
  expect((await run(["show", "plan.md"])).stdout).toMatch(/test -f file1499\.txt`\n$/);
  expect(await piped("| head -1").ended).toMatchObject({ code: 0, stdout: "---\n", stderr: "Format: Markdown\n" });
  if (process.platform === "linux")
    expect(await piped("> /dev/full").ended).toMatchObject({ code: 1, stderr: expect.stringContaining("ENOSPC") });
});

test("escape codes from a model reach neither stream, and JSON keeps them escaped", async () => {
  const text = "\x1b]0;title\x07\x1b[31mred\x9b2J\u202e";
  const progress = { name: "list_files", arguments: { progress: text, next_moves: [text] } };
  const { run } = await scene([{ calls: [progress] }, { text }, { text }]);
  const plain = await run(["plan", "Look"]);
  const json = await run(["ask", "Again", "--json"]);
  expect(plain.stdout).toContain("red");
  expect(plain.stderr).toContain("next: ⟨U+001B⟩]0;title⟨U+0007⟩");
  for (const code of "\x1b\x07\x9b\u202e") expect(plain.stdout + plain.stderr + json.stdout).not.toContain(code);
  expect(json.result.output).toBe(text);
});

test("mentions attach a file, warn of a missing one, and leave addresses and packages as text", async () => {
  const { run, model } = await scene([{ text: "Read." }], { "my docs/план 1.md": "the attached words\n" });
  const { stderr } = await run(["ask", '@"my docs/план 1.md" @missing.ts a@b.example @types/node']);
  expect(model.requests[0].text).toContain("the attached words");
  expect(stderr.match(/^Warning: .*/gm)).toEqual([expect.stringContaining("missing.ts")]);
});

test("doctor names the keys that are set and never shows them", async () => {
  const { run, state } = await machine({ env: { OPENAI_API_KEY: "made-up-for-this-test" } });
  const { code, stdout } = await run(["doctor"]);
  expect(code).toBe(0);
  for (const fact of ["OPENAI_API_KEY", "openai/", state, process.versions.node]) expect(stdout).toContain(fact);
  expect(stdout).not.toContain("made-up");
});

test("doctor finds a model that is named but has no key", async () => {
  const { run } = await machine();
  const { code, stdout } = await run(["doctor", "--model", "anthropic/x"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ Model +anthropic\/x\n.*ANTHROPIC_API_KEY/);
});

test("doctor reports every problem at once, each with its fix", async () => {
  const { run } = await machine({
    cwd: folder({ "waymark.json": "{ broken" }),
    env: { PATH: folder(), WAYMARK_SANDBOX: "off" },
  });
  const { code, events } = await run(["doctor", "--json"]);
  const found = Object.fromEntries(events.map((finding) => [finding.name, finding]));
  expect(code).toBe(1);
  expect(found.git).toMatchObject({ status: "problem", fix: ["Install git."] });
  expect(found.Sandbox).toMatchObject({ status: "warning", fix: expect.arrayContaining([expect.any(String)]) });
  expect(found.Settings).toMatchObject({ status: "problem", summary: expect.stringContaining("waymark.json") });
  expect(found.State.status).toBe("ok");
});
