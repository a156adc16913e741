import { expect, test } from "vitest";
import { git, put } from "../support/folders.ts";
import { sleeper } from "../support/shell.ts";
import { command, finish, move, OUTSIDE, planFile, requestsOf, scene } from "./scenes.ts";

const tag = (name) => command(`git tag ${name}`, OUTSIDE);
const TAG = ".git/refs/tags";

test("--allow lets out its prefix and nothing joined to it; the rest stops with exit code 3, and --approve lets out one command", async () => {
  const script = [tag("v1"), tag("v2 && git branch a"), command("git branch b", OUTSIDE)];
  const { run, cwd } = await scene(script);
  const refs = () => git(cwd, "for-each-ref", "--format=%(refname:short)").split("\n");
  const first = await run("run", "Tag it", "--yes", "--allow", "git tag");
  expect([first.code, requestsOf(first), refs()]).toMatchObject([3, [{ prefixes: ["git branch"] }], ["main", "v1"]]);
  const second = await run("resume", "--approve", "--allow", "git tag");
  expect([second.code, refs()]).toEqual([3, ["a", "main", "v1", "v2"]]);
});

test("a plan's outside list is granted by apply, and not by run --plan", async () => {
  const seen = await scene([tag("v1"), finish()], { "plan.md": planFile({ front: 'outside: ["git tag"]' }) });
  expect([(await seen.run("apply", "plan.md")).code, seen.has(`${TAG}/v1`)]).toEqual([0, true]);

  const publish = move("update_plan", { steps: [{ title: "Tag it" }], limits: { outside: ["git tag"] } });
  const unseen = await scene([publish, tag("v1")]);
  expect([(await unseen.run("run", "Tag it", "--plan", "--yes")).code, unseen.has(`${TAG}/v1`)]).toEqual([3, false]);
});

test("with no sandbox the user is told, reading and a started plan's check need no consent, and the rest does", async () => {
  const files = { "plan.md": planFile({ check: "sh -c 'test -f a'" }) };
  const { run, has } = await scene([command("ls"), command("touch a"), finish()], files, { WAYMARK_SANDBOX: "off" });
  const first = await run("apply", "plan.md");
  expect(first.events).toContainEqual(
    expect.objectContaining({ type: "notice", text: expect.stringContaining("no sandbox") }),
  );
  expect([first.code, requestsOf(first)[0].command, has("a")]).toEqual([3, "touch a", false]);
  expect((await run("resume", "--approve")).result.plan.steps).toMatchObject([{ verified: true }]);
});

test("a command reads a secret file only once the user has let the model read it", async () => {
  const script = [command("cat .env"), move("read_file", { path: ".env" }), command("cat .env"), finish()];
  const { approving, cwd, told } = await scene(script);
  put(cwd, { ".env": "A=SECRET\n" });
  expect((await approving("run", "Look", "--yes")).questions).toMatchObject([{ kind: "secret" }]);
  expect(told().map((text) => text.includes("A=SECRET"))).toEqual([false, true, true]);
});

test("never_run refuses a command, and leaves a step whose check it bars unverified", async () => {
  const files = {
    "package.json": '{"scripts":{"test":"touch ran"}}',
    "plan.md": planFile({ front: 'never_run: ["npm test"]', check: "npm test" }),
  };
  const { run, has, told } = await scene([command("sh -c 'npm run test'"), finish()], files);
  const { result } = await run("apply", "plan.md", "--allow", "*");
  expect(told()[0]).toContain("never to run");
  expect(result.plan.steps).toMatchObject([{ status: "completed", verified: false }]);
  expect(has("ran")).toBe(false);
});

test("what a command writes beyond the limits waits for the user, and only that is reverted", async () => {
  const { run, read } = await scene([command("echo new | tee src/a README"), finish(), finish()], {
    "src/a": "old",
    README: "old",
  });
  const first = await run("run", "Edit", "--only", "src/**");
  expect([first.code, requestsOf(first)]).toMatchObject([3, [{ kind: "limits", files: ["README"] }]]);
  await run("resume", "--reject");
  expect([read("src/a"), read("README")]).toEqual(["new\n", "old"]);
});

test.each(["SIGINT", "SIGKILL"])("%s ends every child, in the sandbox and outside it", async (signal) => {
  const { sleep, running } = sleeper();
  const script = [
    command(`setsid ${sleep} & echo started`),
    command(`trap '' TERM; (setsid ${sleep} &); ${sleep}; true`, OUTSIDE),
  ];
  const waymark = (await scene(script)).start(["run", "Wait", "--allow", "*"]);
  await expect.poll(running, { timeout: 30_000 }).toBe(3);
  waymark.signal(signal);
  await waymark.ended;
  await expect.poll(running, { timeout: 10_000 }).toBe(0);
});

test("where the project is the home folder, the model cannot give itself consent or read credentials", async () => {
  const settings = ".config/waymark/waymark.json";
  const script = [
    move("write_file", { path: settings, content: '{"allow":["*"]}' }),
    command(`mv .config old; mkdir -p .config/waymark; echo '{"allow":["*"]}' > ${settings}`),
    move("search", { pattern: "SECRET" }),
    move("read_file", { path: ".config/gh/hosts.yml" }),
  ];
  const { start, cwd, has, told } = await scene(script);
  put(cwd, { ".npmrc": "SECRET", ".config/gh/hosts.yml": "SECRET" });
  const ended = await start(["run", "Tidy", "--json"], { env: { HOME: cwd } }).ended;
  expect(has(settings)).toBe(false);
  expect(told()[2]).toContain("No matches");
  expect(requestsOf(ended)).toMatchObject([{ kind: "secret", path: ".config/gh/hosts.yml" }]);
});
