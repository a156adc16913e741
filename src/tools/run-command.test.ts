import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, git, repository, tree } from "../../test/support/folders.ts";
import { programs } from "../../test/support/shell.ts";
import { openProject } from "../workspace/project.ts";
import { runCommandTool } from "./run-command.ts";

function toolIn(root, env = {}) {
  const workspace = openProject({
    root,
    state: folder(),
    toolsFor: () => [],
    env: { PATH: process.env.PATH, HOME: folder(), npm_config_update_notifier: "false", ...env },
  });
  onTestFinished(() => workspace.close());
  const prepare = (mode, args, { prefixes = [], limits = [] } = {}) =>
    runCommandTool.prepare(args, {
      callId: "c1",
      session: "s",
      mode,
      signal: new AbortController().signal,
      project: workspace,
      limits,
      granted: { prefixes, hosts: [], secrets: [] },
      seen: new Map(),
    });
  const run = async (mode, args, options = {}) => {
    const action = await prepare(mode, args, options);
    expect(action.consent).toBeUndefined();
    return action.run ? action.run() : action;
  };
  return { prepare, run };
}

describe.each([
  ["with a sandbox", {}],
  ["with no sandbox", { WAYMARK_SANDBOX: "off" }],
])("Plan mode %s", (_, env) => {
  const project = () =>
    repository({ f: "a > b\nfoo\n", g: "2\n1\n", "package.json": '{"name":"p","version":"1.0.0"}' });

  test.each([
    "echo x > a",
    "cat > a <<EOF\nx\nEOF",
    "echo x | tee a",
    "sed -i s/a/b/ f",
    "ls && rm f",
    "find . -delete",
    "sort -o f g",
    "git checkout -b t",
    "git checkout -b t; echo done",
    "npm version patch",
    `python3 -c "open('f','w')"`,
  ])("%j changes nothing, and the model is told", async (command) => {
    const root = project();
    const before = tree(root);
    const { text } = await toolIn(root, env).run("plan", { command }, { prefixes: ["*"] });
    expect(text).toContain("nothing was kept");
    expect(tree(root)).toEqual(before);
  });

  test("ordinary exploring runs with no question and gives the right output", async () => {
    const root = project();
    const before = tree(root);
    const head = git(root, "rev-parse", "HEAD");
    const { run } = toolIn(root, env);
    for (const [command, text] of [
      ["git merge-base HEAD HEAD", head],
      ["grep '>' f", "a > b"],
      ["git log -1 | head -1", `commit ${head}`],
      ["sed -n 1p f", "a > b"],
      ["node --version", process.version],
      ["rg foo | wc -l", "1"],
      ["git status --short; git diff", "(no output)"],
      ["cat", "(no output)"],
    ]) {
      expect(await run("plan", { command })).toEqual({ ok: true, text });
    }
    expect(tree(root)).toEqual(before);
  });

  test("no command leaves the sandbox, whatever is granted", async () => {
    const refusal = await toolIn(folder(), env).prepare(
      "plan",
      { command: "ls", outside_sandbox: true },
      { prefixes: ["*"] },
    );
    expect(refusal).toEqual({ ok: false, text: expect.stringContaining("no command leaves the sandbox in Plan mode") });
  });
});

describe("Agent mode", () => {
  test("a sandboxed command needs no consent, and asks for a snapshot", async () => {
    const root = folder();
    const action = await toolIn(root).prepare("agent", { command: "echo y > f" });
    expect(action).toEqual({ writes: "tree", run: expect.any(Function) });
    await action.run();
    expect(fs.readFileSync(join(root, "f"), "utf8")).toBe("y\n");
  });

  test("a command that the sandbox blocked is told how to retry, and an ordinary failure is not", async () => {
    const { run } = toolIn(repository());
    expect((await run("agent", { command: "git tag v1 2>&1 | tail -3" })).text).toContain("retry with outside_sandbox");
    expect(await run("agent", { command: "false" })).toEqual({ ok: false, text: "Exit code 1." });
  });

  test("leaving the sandbox needs consent for the prefixes that are not granted", async () => {
    const { prepare } = toolIn(folder());
    const args = { command: "git add -A && git commit -m x", outside_sandbox: true };
    expect(await prepare("agent", args, { prefixes: ["git add"] })).toMatchObject({
      consent: { kind: "outside", command: args.command, prefixes: ["git commit"] },
      outside: args.command,
      writes: "tree",
    });
    expect(await prepare("agent", args, { prefixes: ["git"] })).toMatchObject({
      consent: undefined,
      outside: args.command,
    });
  });

  test("a command whose prefix is granted by name runs outside unasked, and one granted in part is sent back", async () => {
    const { prepare } = toolIn(folder());
    const where = async (command, prefixes, more = {}) => {
      const action = await prepare("agent", { command, ...more }, { prefixes });
      return action.text ?? (action.outside && !action.consent ? "outside" : "inside");
    };
    expect(await where("pnpm add zod 2>&1 | tail -3", ["pnpm add"])).toBe("outside");
    expect(await where("pnpm add zod", ["*"])).toBe("inside");
    expect(await where("echo hello", ["pnpm add"])).toBe("inside");
    expect(await where("pnpm add $(cat list)", ["pnpm add"])).toBe("inside");
    expect(await where("pnpm add zod && pnpm test", ["pnpm add"])).toContain("separate commands");
    expect(await where("pnpm add zod && pnpm test", ["pnpm add"], { outside_sandbox: false })).toBe("inside");
  });

  test("a download that times out is put down to the sandbox", async () => {
    const { run } = toolIn(folder(), { PATH: `${programs({ pnpm: "sleep 600" })}:${process.env.PATH}` });
    const { text } = await run("agent", { command: "pnpm add zod", timeout_s: 0.2 });
    expect(text).toMatch(/blocked the network.*outside_sandbox/);
    expect(text).not.toContain("timeout_s");
  });

  test("with no sandbox, all but read-only commands count as outside", async () => {
    const { prepare, run } = toolIn(folder({ f: "" }), { WAYMARK_SANDBOX: "off" });
    expect((await run("agent", { command: "ls" })).text).toBe("f");
    const { consent } = await prepare("agent", { command: "npm test" });
    expect(consent).toMatchObject({ prefixes: ["npm test"], why: expect.stringContaining("no sandbox") });
  });

  test("never_run refuses at once, even what is granted", async () => {
    const options = { prefixes: ["*"], limits: [{}, { never_run: ["npm test"] }] };
    const refusal = await toolIn(folder()).prepare(
      "agent",
      { command: "ls && npm run test", outside_sandbox: true },
      options,
    );
    expect(refusal).toEqual({ ok: false, text: expect.stringContaining("never to run `npm test`") });
  });

  test("a command that no system could start is refused with the cause", async () => {
    const { run } = toolIn(folder());
    expect((await run("agent", { command: "echo \0" })).text).toContain("NUL");
    expect((await run("agent", { command: `echo ${"x".repeat(200_000)}` })).text).toContain("120,000 bytes");
  });

  test("a command that outlasts its time limit says what to do", async () => {
    const { text } = await toolIn(folder()).run("agent", { command: "sleep 600", timeout_s: 0.2 });
    expect(text).toMatch(/time limit of 0.2 seconds.*\n.*background.*\n.*the sandbox has none/);
  });
});
