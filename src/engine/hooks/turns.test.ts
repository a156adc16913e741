import { expect, test } from "vitest";
import { call, currentStep, done } from "../../../test/support/agents.ts";
import { folder, tree } from "../../../test/support/folders.ts";
import { hooked, on, saying, write } from "../../../test/support/hooks.ts";

const step = (id, check) => `1. [ ] Do ${id}\n   - id: ${id}\n   - after: []\n   - check: \`${check}\`\n`;
const planOf = (...steps) => `# Work\n\n## Steps\n${steps.join("")}`;
const ONCE = `grep -q '"stop_hook_active":true' || { echo "Say more." >&2; exit 2; }`;

test("a project's hooks need trust, and in Plan mode change nothing, even those marked outside", async () => {
  const away = folder();
  const events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];
  const command = (event) => `touch ${event} ${away}/${event}; echo ran ${event}`;
  const hooks = Object.assign({}, ...events.map((event) => on(event, command(event), { outside: true })));
  const files = { a: "a\n", "waymark.json": JSON.stringify({ hooks: { ...hooks, ...on("Notification", "true") } }) };
  const script = [call("read_file", { path: "a" }), { text: "Seen." }];
  const { session, project, sent, notices } = await hooked(script, undefined, { files, settings: true });
  const before = tree(project);
  const [request] = (await session.plan("Look").result).requests;
  expect(request.settings).toHaveLength(5);
  expect(request.settings[0]).toMatch(/^SessionStart hook runs "touch .*" outside the sandbox$/);
  await session.resume({ approve: true }).result;
  expect([tree(project), tree(away)]).toEqual([before, {}]);
  expect(sent()).toMatch(/ran SessionStart.*ran UserPromptSubmit/s);
  expect((await notices()).match(/is not kept/g)).toHaveLength(5);
  expect(await notices()).toContain('A hook for "Notification" is ignored');
});

test("with no sandbox a project's hook does not run in Plan mode, and the user is told", async () => {
  const files = { "waymark.json": JSON.stringify({ hooks: on("UserPromptSubmit", "touch ran") }) };
  const options = { files, settings: true, env: { WAYMARK_SANDBOX: "off" } };
  const { session, has, notices } = await hooked([{ text: "Seen." }, done()], undefined, options);
  await session.plan("Look").result;
  await session.resume({ approve: true }).result;
  expect([has("ran"), await notices()]).toEqual([false, expect.stringContaining("does not run: there is no sandbox")]);
  expect((await session.run("Go").result).records).toMatchObject([
    { files: [{ path: "ran" }], outside: ["touch ran"] },
  ]);
});

test("the user hears that the model has weakened a guard, even as its last act", async () => {
  const files = {
    "guard.sh": "true",
    "waymark.json": JSON.stringify({ hooks: on("PreToolUse", "sh guard.sh", { matcher: "Bash" }) }),
  };
  const script = [write("guard.sh"), write("waymark.json", "{}"), done()];
  const { session, notices } = await hooked(script, undefined, { files, settings: true });
  await session.run("Go").result;
  await session.resume({ approve: true }).result;
  expect(await notices()).toMatch(/has changed waymark.json.*has changed guard.sh/s);
});

test("a refused message never reaches the model, then or later", async () => {
  const guard = on("UserPromptSubmit", `! grep -q hunter2 || { echo "A password." >&2; exit 2; }`);
  const { session, model } = await hooked([done(), { text: "Yes." }], guard);
  expect(await session.run("Log in with hunter2").result).toMatchObject({ outcome: "failed", reason: /A password/ });
  await session.run("Log in").result;
  await session.ask("Was it hunter2?").result;
  await session.ask("Done?").result;
  expect(model.requests.map(({ text }) => text.includes("hunter2"))).toEqual([false, false]);
  expect(model.requests[0].text).toContain("# Task\nLog in");
});

test("a Stop hook runs before the check, so what it breaks is not verified", async () => {
  const options = { plan: planOf(step("b", "test -f b")), tries: 1 };
  const { apply } = await hooked([write("b"), done()], on("Stop", "rm b"), options);
  expect((await apply()).records).toMatchObject([{ outcome: "failed", verified: false }]);
});

test("a Stop hook sends a step or a reply back, and is told that it did", async () => {
  const script = [write("b"), done(), done("More."), { text: "Hm." }, { text: "Yes." }];
  const { session, apply } = await hooked(script, on("Stop", ONCE), { plan: planOf(step("b", "test -f b")) });
  expect((await apply()).records).toMatchObject([{ summary: "More.", verified: true }]);
  expect(await session.ask("Done?").result).toMatchObject({ outcome: "completed", output: "Yes." });
});

test("a Stop hook that never lets go fails the work once the tries are used", async () => {
  const never = on("Stop", saying({ decision: "block", reason: "No." }));
  const script = (request) => (request.tools.length > 0 ? done() : { text: "Hm." });
  const { session, model } = await hooked(script, never, { tries: 2 });
  expect((await session.run("Go").result).reason).toContain("sent back 2 times. A Stop hook");
  expect((await session.ask("Why?").result).reason).toContain("refused 2 times");
  expect(model.requests).toHaveLength(4);
});

test('"continue": false pauses the run', async () => {
  const halt = on("PreToolUse", saying({ continue: false, stopReason: "Enough." }));
  const { session, has } = await hooked([write("b")], halt);
  expect((await session.run("Go").result).reason).toBe("A hook stopped the run: Enough.");
  expect(has("b")).toBe(false);
});

test("a parallel step's hooks work on its copy, and the session's start once", async () => {
  const begun = new Set();
  const script = (request) => {
    const id = currentStep(request);
    return begun.has(id) ? done() : begun.add(id) && write(id);
  };
  const hooks = {
    ...on("SessionStart", "mktemp start.XXXX"),
    ...on("PostToolUse", `echo hooked >> "$(grep -o '"file_path":"[^"]*' | cut -d'"' -f4)"`),
  };
  const plan = planOf(step("b", "grep hooked b"), step("c", "grep hooked c"));
  const { session, apply, project, read, has } = await hooked(script, hooks, { plan, proof: false });
  expect((await apply({ parallel: 2 })).records).toMatchObject([{ verified: true }, { verified: true }]);
  expect(Object.keys(tree(project)).filter((path) => path.startsWith("start."))).toHaveLength(1);
  await session.send({ type: "undo", step: "b" });
  expect([has("b"), read("c")]).toEqual([false, "x\nhooked\n"]);
});
