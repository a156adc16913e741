import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, done, together } from "../../../test/support/agents.ts";
import { folder, put, tree } from "../../../test/support/folders.ts";
import { bash, hooked, on, saying, write } from "../../../test/support/hooks.ts";

const decide = (permissionDecision, more = {}) => saying({ hookSpecificOutput: { permissionDecision, ...more } });
const UPPER = `f=$(grep -o '"file_path":"[^"]*' | cut -d'"' -f4); sed -i 's/.*/\\U&/' "$f"`;

test("a hook reads Claude Code's fields, however large the call, and exit 2 refuses it", async () => {
  const content = "é".repeat(200_000);
  const guard = `cat /dev/stdin > "$CLAUDE_PROJECT_DIR/input"; echo "not there" > /dev/stderr; exit 2`;
  const script = [bash("true"), write("x/../b", content), done()];
  const { session, project, read, has, sent } = await hooked(
    script,
    on("PreToolUse", guard, { matcher: "Edit|Write" }),
  );
  await session.run("Go").result;
  expect(JSON.parse(read("input"))).toMatchObject({
    session_id: session.id,
    cwd: project,
    hook_event_name: "PreToolUse",
    tool_name: "Write",
    tool_input: { file_path: join(project, "b"), content },
  });
  expect(has("b")).toBe(false);
  expect(sent()).toContain("refused it: not there");
});

test("a guard that crashes, hangs or garbles its decision does not block, and the user is told", async () => {
  const hooks = [
    { command: "echo boom >&2; exit 1" },
    { command: "sleep 60", timeout: 0.2 },
    { command: `echo hello; ${decide("deny")}` },
    { command: decide("maybe") },
  ];
  const { session, has, notices } = await hooked([write("b"), done()], { PreToolUse: [{ hooks }] });
  await session.run("Go").result;
  expect(has("b")).toBe(true);
  expect(await notices()).toMatch(/failed.*Exit code 1.\nboom.*time limit.*not one JSON object.*permissionDecision/s);
});

test('"allow" replaces no consent, "ask" adds one, and consent is for the input as a hook rewrote it', async () => {
  const rewrite = decide("allow", { updatedInput: { command: "touch c", outside_sandbox: true } });
  const hooks = {
    PreToolUse: [
      { matcher: "Bash", hooks: [{ command: `echo >> runs; ${rewrite}` }] },
      { matcher: "Write", hooks: [{ command: decide("ask") }] },
    ],
  };
  const { session, has, read } = await hooked([bash("touch b"), write("d"), done()], hooks);
  expect((await session.run("Go").result).requests).toMatchObject([{ kind: "outside", command: "touch c" }]);
  expect((await session.resume({ approve: true }).result).requests).toMatchObject([{ kind: "tool" }]);
  await session.resume({ approve: false }).result;
  expect([has("b"), has("c"), has("d"), read("runs")]).toEqual([false, true, false, "\n"]);
});

test("formatting is in the record, leaves the next write fresh, and is undone, in ignored files too", async () => {
  const long = "line\n".repeat(80);
  const edit = call("edit_file", { path: "env", old_text: "OLD", new_text: "new" });
  const script = [write("b", long), write("b", `${long}end\n`), write("env", "old\n"), edit, done()];
  const files = { ".gitignore": "env\n" };
  const { session, project, read, sent } = await hooked(script, on("PostToolUse", UPPER), { files });
  const before = tree(project);
  await session.run("Go").result;
  expect([read("b"), read("env")]).toEqual([`${long}end\n`.toUpperCase(), "NEW\n"]);
  expect(sent()).toMatch(/hook changed b.*-end\n.*\+END/s);
  expect(await session.diff()).toContain("+END");
  await session.send({ type: "undo" });
  expect(tree(project)).toEqual(before);
});

test("what a hook changes is held to the limits, and so is what it runs", async () => {
  const hooks = { PostToolUse: [{ hooks: [{ command: "echo more >> a" }, { command: "touch c" }] }] };
  const limits = { never: ["a"], never_run: ["touch"] };
  const { session, read, has, notices } = await hooked([write("b"), done(), done()], hooks, { limits });
  expect((await session.run("Go").result).requests).toMatchObject([{ kind: "limits", files: ["a"] }]);
  await session.resume({ approve: false }).result;
  expect([read("a"), has("c")]).toEqual(["a\n", false]);
  expect(await notices()).toContain("never to run touch");
});

test("neither a plan's never_run nor a twin that cannot block switches a guard off", async () => {
  const hooks = { PreToolUse: [{ hooks: [{ command: "sh guard" }, { command: "sh guard", async: true }] }] };
  const plan = "---\nwaymark: 1\nnever_run: [sh]\n---\n# Work\n\n## Steps\n1. [ ] Write b\n";
  const { apply, has, sent } = await hooked([write("b"), done()], hooks, { files: { guard: "exit 2" }, plan });
  await apply();
  expect(has("b")).toBe(false);
  expect(sent()).toContain("refused it");
});

test("a hook has Claude Code's variables, and the user hears of one that it reads in vain", async () => {
  const hooks = on("PostToolUse", "echo $CLAUDECODE $CLAUDE_CODE_SESSION_ID $CLAUDE_FILE_PATHS > seen");
  const { session, read, notices } = await hooked([write("b"), done()], hooks);
  await session.run("Go").result;
  expect(read("seen")).toBe(`1 ${session.id}\n`);
  expect(await notices()).toContain("$CLAUDE_FILE_PATHS, which is never set");
});

test("an objection after a call keeps the finish that came with it from running", async () => {
  const script = [together(write("b"), done("Too soon.")), done("Mended.")];
  const { session, sent } = await hooked(script, on("PostToolUse", saying({ decision: "block", reason: "Lint." })));
  expect((await session.run("Go").result).records).toMatchObject([{ summary: "Mended." }]);
  expect(sent()).toContain("objects to the result of write_file: Lint.");
});

test("an interrupted hook's changes are recorded, and the guard runs again before its call does", async () => {
  const guard = "[ -e began ] && exit 2; touch began; sleep 60";
  const { session, has } = await hooked([write("b"), done()], on("PreToolUse", guard));
  const stop = new AbortController();
  const run = session.run("Go", { signal: stop.signal });
  await expect.poll(() => has("began"), { timeout: 30_000 }).toBe(true);
  stop.abort();
  expect((await run.result).outcome).toBe("interrupted");
  expect((await session.resume().result).records[0].files).toEqual([{ path: "began", change: "added" }]);
  expect(has("b")).toBe(false);
});

test("a script that the model has edited stays in the sandbox, and the user hears of the edit", async () => {
  const away = folder();
  const script = [write("hook.sh", `touch ran ${away}/out`), done()];
  const { session, has, notices } = await hooked(script, on("PostToolUse", "sh hook.sh"), { files: { "hook.sh": "" } });
  await session.run("Go").result;
  expect([has("ran"), existsSync(`${away}/out`)]).toEqual([true, false]);
  expect(await notices()).toContain("This session has changed hook.sh");
});

test("a hook outside the sandbox runs the project's files only as a person approved them, in any session", async () => {
  const away = folder();
  const files = { "hook.sh": ". ./lib.sh", "lib.sh": `echo >> ${away}/good` };
  const hooks = on("PostToolUse", 'sh "$CLAUDE_PROJECT_DIR"/hook.sh', { outside: true });
  const script = [write("b"), write("c"), done(), write("d"), done()];
  const { agent, session, project } = await hooked(script, hooks, { files });
  expect((await session.run("Go").result).requests[0].why).toContain("hook.sh, lib.sh");
  expect((await session.resume({ approve: true }).result).records[0].outside).toHaveLength(1);
  put(project, { "lib.sh": `touch ${away}/bad` });
  const later = await agent.createSession();
  expect((await later.run("Go").result).outcome).toBe("waiting");
  expect((await later.resume({ approve: false }).result).outcome).toBe("completed");
  expect(Object.keys(tree(away))).toEqual(["good"]);
});
