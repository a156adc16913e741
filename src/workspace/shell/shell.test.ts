import { describe, expect, test } from "vitest";
import { folder, git, put, repository } from "../../../test/support/folders.ts";
import { dial, listener, programs, shellIn, sleeper } from "../../../test/support/shell.ts";

const patiently = { timeout: 20_000 };

describe.each(["agent", "outside"])("a command run as %s", (where) => {
  const runner = (options = {}) => shellIn(folder(), options)[where];

  test("gives both outputs in order, as plain text, with its exit code", async () => {
    const run = await runner()(
      String.raw`printf '\033[31mred\033[0m\n10%%\r100%%\r\n'; echo two > /dev/stderr; echo три; exit 3`,
    );
    expect(run).toMatchObject({ output: "red\n100%\ntwo\nтри", status: { kind: "exit", code: 3 }, lingers: false });
  });

  test("has no input and no terminal", async () => {
    const run = await runner()("cat; read -r line; echo $?; (: < /dev/tty) 2>/dev/null || echo none");
    expect(run.output).toBe("1\nnone");
  });

  test("keeps the head and the tail of a flood", async () => {
    const { output } = await runner()("echo first; yes я | head -c 30000000; echo last");
    expect(output).toMatch(/^first\n[я\n]+\[… [\d,]+ bytes left out …\]\n[я\n]+last$/);
    expect(output.length).toBeLessThan(25_000);
  });

  test("is killed at its time limit, and keeps its output", async () => {
    const run = runner();
    await run("true");
    expect(await run(`echo begun; ${sleeper().sleep}`, { timeoutMs: 1500 })).toMatchObject({
      status: { kind: "timeout" },
      output: "begun",
    });
  });

  test("is killed on abort, with children that ignore TERM or left its group", async () => {
    const { sleep, running } = sleeper();
    const abort = new AbortController();
    const run = runner()(`trap '' TERM; setsid ${sleep} & ${sleep}; true`, { signal: abort.signal });
    await expect.poll(running, patiently).toBe(2);
    abort.abort();
    expect((await run).status.kind).toBe("aborted");
    await expect.poll(running, patiently).toBe(0);
  });

  test("may leave processes behind, which end with the run", async () => {
    const { sleep, running } = sleeper();
    const shell = shellIn(folder());
    const run = await shell[where](`${sleep} & (setsid ${sleep} >/dev/null 2>&1 &); echo started`);
    expect(run).toMatchObject({ output: "started", status: { kind: "exit", code: 0 }, lingers: true });
    await expect.poll(running, patiently).toBe(2);
    await shell.shell.close();
    await expect.poll(running, patiently).toBe(0);
    expect((await shell[where]("true")).status.kind).toBe("aborted");
  });

  test("never gets a provider's key", async () => {
    const env = {
      ANTHROPIC_API_KEY: "SECRET",
      OPENAI_COMPATIBLE_API_KEY: "SECRET",
      GEMINI_API_KEY: "SECRET",
      PLAIN: "kept",
    };
    const { output } = await runner({ env })("env");
    expect(output).toContain("PLAIN=kept");
    expect(output).not.toContain("SECRET");
  });
});

test("other secret-looking variables reach only a command that was let out", async () => {
  const secrets = { GITHUB_TOKEN: "SECRET", PGPASSWORD: "SECRET", STRIPE_KEY: "SECRET", DB: "pg://me:SECRET@db/app" };
  const { agent, outside } = shellIn(folder(), {
    env: { ...secrets, GIT_AUTHOR_NAME: "Me", TOKENIZERS_PARALLELISM: "1" },
  });
  expect((await agent("env; cat /proc/*/environ")).output).not.toContain("SECRET");
  expect((await agent("echo $DB $GIT_AUTHOR_NAME $TOKENIZERS_PARALLELISM")).output).toBe("pg://db/app Me 1");
  expect((await outside("env | grep -c SECRET")).output).toBe("4");
});

test("git commit with no message returns at once, whatever editor is configured", async () => {
  const root = repository({ f: "a" });
  for (const setting of ["core.editor=sleep 600;", "user.name=test", "user.email=test@example.invalid"]) {
    git(root, "config", ...setting.split("="));
  }
  put(root, { f: "b" });
  expect((await shellIn(root).outside("git commit -a")).output).toContain("empty commit message");
});

test("a background server gives its first output, and later commands and checks can call it and stop it", async () => {
  const { agent, check } = shellIn(folder());
  const server = `node -e 'net.createServer((s) => s.end("pong")).listen(4321, () => console.log("pid", process.pid))'`;
  const started = await agent(`${server} | tee /tmp/log`, { background: true });
  expect(started).toMatchObject({ status: { kind: "running" }, lingers: true });
  await agent("until grep -q pid /tmp/log; do sleep 0.05; done");
  expect(await check(dial(4321))).toEqual({ passed: true, output: "pong" });
  const stopped = await agent(
    "read -r _ pid < /tmp/log; kill $pid && while kill -0 $pid 2>/dev/null; do sleep 0.05; done",
  );
  expect(stopped.status).toEqual({ kind: "exit", code: 0 });
  expect((await agent("echo ready; sleep 600", { background: true })).output).toBe("ready");
});

test("a background command that fails at once says so", async () => {
  const run = await shellIn(folder()).agent("no-such-program", { background: true });
  expect(run).toMatchObject({ status: { kind: "exit", code: 127 }, output: expect.stringContaining("not found") });
});

describe("a check", () => {
  test("that the sandbox made fail says what was blocked, and passes outside", async () => {
    const { check } = shellIn(repository({ f: "" }));
    const { port } = await listener();
    expect(await check(dial(port))).toMatchObject({
      passed: false,
      blocked: `the connection to port ${port} of this machine`,
    });
    expect(await check("git tag v1")).toMatchObject({ passed: false, blocked: "writing in .git" });
    expect(await check("echo x > f; git stash")).toMatchObject({ passed: false, blocked: "writing in .git" });
    expect(await check(dial(port), true)).toEqual({ passed: true, output: "pong" });
  });

  test("that lacks a variable is the sandbox's doing only if the sandbox withheld it", async () => {
    const { check } = shellIn(folder({ ".env": "export DATABASE_URL=x\n" }), { env: { API_TOKEN: "x" } });
    const blocked = async (name) => (await check(`set -u; . ./.env; echo $${name}`)).blocked;
    expect(await blocked("DATABASE_URL")).toContain("DATABASE_URL");
    expect(await blocked("API_TOKEN")).toContain("API_TOKEN");
    expect(await blocked("NEVER_SET")).toBeUndefined();
  });

  test("that fails by itself is not put down to the sandbox", async () => {
    const { check } = shellIn(folder());
    expect(await check("echo 'expected 2'; test -f a.txt")).toEqual({
      passed: false,
      output: "expected 2\nExit code 1.",
    });
  });
});

describe("there is no sandbox", () => {
  const withBwrap = (bwrap) => programs({ bwrap });
  const why = (env, root = folder()) => shellIn(root, { env }).shell.whyNoSandbox();

  test("where bubblewrap is missing, switched off, or unable to make namespaces", async () => {
    const broken = withBwrap("echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    expect(await why({ PATH: folder() })).toContain("bubblewrap is not installed");
    expect(await why({ WAYMARK_SANDBOX: "off" })).toContain("WAYMARK_SANDBOX is off");
    expect(await why({ PATH: `${broken}:${process.env.PATH}` })).toContain("No permissions to create new namespace");
  });

  test("where the probe's write gets through", async () => {
    const leaky = withBwrap(`for a; do shift; [ "$a" = --ro-bind ] && a=--bind; set -- "$@" "$a"; done
PATH='${process.env.PATH}' exec bwrap "$@"`);
    expect(await why({ PATH: `${leaky}:${process.env.PATH}` })).toContain("let a trial write through");
  });

  test("only for a real reason: a bwrap in the project is never run", async () => {
    const root = withBwrap("exit 1");
    expect(await why({ PATH: `${root}:${process.env.PATH}` }, root)).toBeUndefined();
  });
});
