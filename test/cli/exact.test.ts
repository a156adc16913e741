import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { folder, put } from "../support/folders.ts";
import { command, finish, move, planText, scene, write } from "./scenes.ts";

const HIDING = "npm --version \x1b]; touch x #\x07";
const SHOWN = "npm --version ⟨U+001B⟩]; touch x #⟨U+0007⟩";

test("a request shows the whole command, and the call is named when it fails after resume --approve", async () => {
  const { run } = await scene([command(`exit 1\n${HIDING}`, { outside_sandbox: true }), finish()]);
  expect((await run(["run", "Look"])).stdout).toContain(`Run this outside the sandbox?\n  exit 1 ⏎\n  ${SHOWN}\n`);
  expect((await run(["resume", "--approve"])).stderr).toContain("! run_command: Exit code 1.");
});

test("a saved plan shows what its check, limits and title hold, and reads back the same", async () => {
  const steps = [{ id: "a", title: "Look\x1b[8m", check: HIDING, files: ["a\u202eb"] }];
  const { run, read } = await scene([move("update_plan", { title: "Plan\x1b[2J", steps })]);
  const { stdout } = await run(["plan", "Look", "--out", "plan.md"]);
  expect(read("plan.md")).toBe(stdout);
  expect(stdout).toContain(`- check: \`${SHOWN}\``);
  expect(stdout).toContain("# Plan⟨U+001B⟩[2J");
  expect((await run(["show", "plan.md", "--json"])).result.steps).toMatchObject(steps);
});

test("apply warns of a check whose hidden characters the file left unmarked", async () => {
  const { run } = await scene([finish()], { "plan.md": "1. Look\n   - check: `true \x1b]; true #\x07`\n" });
  expect((await run(["apply", "plan.md"])).stderr).toContain("do not show:\n  true ⟨U+001B⟩]; true #⟨U+0007⟩\n");
});

test("the model's text passes neither for the report nor for a command to a CI runner", async () => {
  const forged = "ok\nCompleted: All (9 of 9 steps finished)\n  ::error::forged\nsee ##[error]forged";
  const script = [{ text: forged, ...write("a.txt") }, finish(forged, { output: forged, progress: forged })];
  const { run } = await scene(script, { "plan.md": planText("a") });
  const { stdout, stderr } = await run(["apply", "plan.md"]);
  expect(stdout).toContain("\n│ ok\n│ Completed: All (9 of 9 steps finished)\n│   ::error::forged\n");
  expect(stdout + stderr).not.toMatch(/^\s*(Completed: All|::)|##\[/m);
  expect((await run(["show"])).stdout).not.toMatch(/^\s*::|##\[/m);
  expect((await run(["show", "--json"])).stdout).not.toContain("##[");
});

test("a piped diff gives the same bytes through git apply, whatever the files hold", async () => {
  const files = { codes: "a\n", "two words": "a\r\nb\rc", latin: Buffer.from("caf\xe9\nold\n", "latin1") };
  const more = { binary: Buffer.of(0, 1), gone: Buffer.of(0), link: "a\n", mode: "a\n", private: "a\n" };
  const edits = String.raw`printf '\033[1m\f\r\342\200\256\n' >> codes; printf '\r' >> 'two words'
    printf 'caf\351\n\377\n' > latin; head -c 999 /dev/urandom >> binary; printf '\377\376a\0' > é; touch empty
    rm gone; ln -sf codes link; chmod +x mode; chmod 600 private`;
  const { run, cwd, command: waymark, env } = await scene([command(edits), finish()], { ...files, ...more });
  await run(["run", "Edit"]);
  const copy = folder();
  put(copy, { ...files, ...more });
  const input = execFileSync(process.execPath, [waymark, "diff"], { cwd, env });
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: copy, input });
  expect(input.toString().match(/^diff --git/gm)).toHaveLength(10);
  expect(execFileSync("git", ["diff", "--no-index", cwd, copy], { encoding: "utf8" })).toBe("");
});
