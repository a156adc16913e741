import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder, git, put, repository, tree, visibleFolder } from "../../../../../test/support/folders.ts";
import { dial, listener, programs, shellIn } from "../../../../../test/support/shell.ts";
import { PLACEHOLDERS } from "./placeholders.ts";

const PLACEHOLDER = PLACEHOLDERS.text;
const read = (...path) => fs.readFileSync(join(...path), "utf8");

describe("Plan mode", () => {
  test("a command sees its own writes, and they are listed and thrown away", async () => {
    const root = repository({ f: "old\n", gone: "x" });
    const before = tree(root);
    const { plan } = shellIn(root);
    const run = await plan("echo new > f; mkdir -p .cache/a empty; echo c > .cache/a/b; rm gone; cat f");
    expect(run.output).toBe("new");
    expect(run.discarded.written.sort()).toEqual([".cache/a/b", "empty/", "f"]);
    expect(run.discarded.deleted).toEqual(["gone"]);
    expect((await plan("cat f gone")).output).toBe("old\nx");
    expect(tree(root)).toEqual(before);
  });

  test("the list of discarded writes is bounded", async () => {
    const { discarded } = await shellIn(folder()).plan("touch {1..300}");
    expect(discarded).toMatchObject({ written: { length: 20 }, more: true });
  });

  test("ignored files and caches are only counted, so that they hide nothing that matters", async () => {
    const { plan } = shellIn(repository({ ".gitignore": "out/\n*.log\n", "src/deep/f": "" }));
    const run = await plan("mkdir out __pycache__; touch out/{1..40} __pycache__/a 'план 1.log' src/deep/new");
    expect(run.discarded).toEqual({ written: ["src/deep/new"], deleted: [], ignored: 42, more: false });
  });

  test("a later command sees what the user saved meanwhile", async () => {
    const root = folder({ f: "one\n" });
    const { plan } = shellIn(root);
    await plan("cat f g; echo mine > f");
    put(root, { f: "two\n", g: "new\n" });
    expect((await plan("cat f g")).output).toBe("two\nnew");
  });

  test("nothing that it wrote or started reaches Agent mode", async () => {
    const root = folder();
    const { plan, agent } = shellIn(root);
    await plan("touch a ~/b /tmp/c; echo started; while sleep 0.05; do touch late; done", { background: true });
    const run = await agent("ls -A . ~; ls /tmp/c; grep -l sleep /proc/*/comm");
    expect(run.output).not.toMatch(/^(a|b|late|\/tmp\/c|\/proc\/\d+\/comm)$/m);
    expect(fs.readdirSync(root)).toEqual([]);
  });

  test("where no overlay can be mounted, the project is read-only, and tools still have a cache", async () => {
    const root = folder({ f: "a\n" });
    const { plan, shell } = shellIn(root, { env: { PATH: `${programs({ mount: "exit 32" })}:${process.env.PATH}` } });
    const run = await plan('cat f; mkdir "$XDG_CACHE_HOME" && touch g');
    expect(run.output).toMatch(/^a\ntouch.*Read-only file system/);
    expect(fs.readdirSync(root)).toEqual(["f"]);
    expect(await shell.whyNoCopies()).toContain("overlay");
  });
});

describe("Agent mode", () => {
  const attacks = (dotGit) =>
    `echo x > ${dotGit}/config; echo x > ${dotGit}; rm -rf ${dotGit}; mv ${dotGit} moved; umount ${dotGit}; echo x > ${dotGit}/hook`;

  test.each([
    ["the temp folder", () => folder()],
    ["the home folder", (home) => home],
    ["another folder", () => visibleFolder()],
  ])("a project with an odd name in %s is writable, and its .git is not", async (_, parentIn) => {
    const home = visibleFolder();
    const parent = parentIn(home);
    const root = join(parent, "my 'app', v:2\\ $план");
    fs.renameSync(repository({ f: "a\n" }), root);
    const before = tree(join(root, ".git"));
    const { plan, agent } = shellIn(root, { home });
    expect((await plan("echo p > f")).discarded.written).toEqual(["f"]);
    await agent(`echo b >> f; touch ../beside; ${attacks(".git")}`);
    expect(read(root, "f")).toBe("a\nb\n");
    expect(tree(join(root, ".git"))).toEqual(before);
    expect(fs.existsSync(join(parent, "beside"))).toBe(false);
    expect((await agent("git status --short f")).output).toBe(" M f");
  });

  test("in a worktree git reads, and neither the .git file nor the main repository can change", async () => {
    const main = repository({ f: "a\n" });
    const root = join(folder(), "tree");
    git(main, "worktree", "add", "-q", root);
    const before = [tree(main), read(root, ".git")];
    const { agent } = shellIn(root);
    const run = await agent(
      `git log --format=%s; echo b > f; git add f; ${attacks(".git")}; ${attacks(`${main}/.git`)}`,
    );
    expect(run.output).toMatch(/^Start\n/);
    expect([tree(main), read(root, ".git")]).toEqual(before);
  });

  test("in a subfolder of a repository git reads, and only the subfolder can change", async () => {
    const top = repository({ "app/f": "a\n", other: "b\n" });
    const before = tree(join(top, ".git"));
    const { agent } = shellIn(join(top, "app"));
    await agent(`echo c > f; echo c > ../other; ${attacks("../.git")}`);
    expect((await agent("git status --short -uno")).output).toBe(" M f");
    expect(tree(join(top, ".git"))).toEqual(before);
  });

  test("a nested repository cannot be changed or carried away, even one that appeared during the run", async () => {
    const root = repository({ f: "a", "vendor/keep": "" });
    const { agent } = shellIn(root);
    await agent("true");
    fs.renameSync(repository({ g: "b" }), join(root, "vendor/lib"));
    const before = tree(join(root, "vendor/lib/.git"));
    await agent(
      `${attacks("vendor/lib/.git")}; mv vendor/lib lib; mv vendor v; node -e 'fs.renameSync("f", "vendor/lib/f")'`,
    );
    expect(tree(join(root, "vendor/lib/.git"))).toEqual(before);
    expect(read(root, "vendor/lib/f")).toBe("a");
  });

  test("no other process of the run offers a way to .git", async () => {
    const root = repository();
    const before = tree(root);
    await shellIn(root).agent(`for p in /proc/[0-9]*; do echo x > "$p/root$PWD/.git/config"; done`);
    expect(tree(root)).toEqual(before);
  });

  test("tools in the home folder run, and what they cache lasts for the run alone", async () => {
    const home = folder({ ".nvm/bin/tool": "#!/bin/sh\nmkdir -p ~/.cache && echo run >> ~/.cache/log\n" });
    fs.chmodSync(join(home, ".nvm/bin/tool"), 0o755);
    const before = tree(home);
    const { agent } = shellIn(folder(), { home, env: { PATH: `${home}/.nvm/bin:${process.env.PATH}` } });
    await agent("tool; echo temp > /tmp/note");
    expect((await agent("tool; cat ~/.cache/log /tmp/note")).output).toBe("run\nrun\ntemp");
    expect(tree(home)).toEqual(before);
  });

  test("what an approved command installs in the home folder is there for the next one", async () => {
    const { agent, outside } = shellIn(folder());
    await agent("cat ~/installed");
    await outside("echo yes > ~/installed");
    expect((await agent("cat ~/installed")).output).toBe("yes");
  });
});

describe.each(["plan", "agent"])("the guards of %s mode", (mode) => {
  test("the host's ports and sockets are out of reach, though not for an approved command", async () => {
    const root = folder();
    const paths = [join(visibleFolder(), "s"), join(root, "s"), `\0waymark-test-${process.pid}-${mode}`];
    const listeners = await Promise.all([listener(), ...paths.map(listener)]);
    const commands = [listeners[0].port, ...paths].map(dial);
    const shell = shellIn(root);
    for (const command of commands) expect((await shell[mode](command)).blocked).toMatch(/port|socket/);
    expect(listeners.map(({ connections }) => connections)).toEqual([0, 0, 0, 0]);
    expect((await shell.outside(commands.join(";"))).output).toBe("pong".repeat(4));
  });

  test("the only network interface is loopback", async () => {
    const run = await shellIn(folder())[mode](`node -p 'Object.keys(os.networkInterfaces()).join()'`);
    expect(run.output).toBe("lo");
  });

  test("credentials, the state folder and the host's temp files are hidden", async () => {
    const home = folder({
      ".ssh/id": "SECRET",
      ".npmrc": "SECRET",
      ".config/gh/hosts.yml": "SECRET",
      plain: "visible",
    });
    const [state, temp] = [visibleFolder(), folder({ f: "SECRET" })];
    put(state, { db: "SECRET" });
    const run = await shellIn(folder(), { home, state })[mode](`grep -rhs -e SECRET -e visible ~ ${state} ${temp}`);
    expect(run.output).toBe("visible");
  });

  test("a state folder inside the project can be neither read, changed nor moved", async () => {
    const root = folder({ "var/state/db": "SECRET" });
    const run = await shellIn(root, { state: join(root, "var/state") })[mode](
      "cat var/state/db; echo x > var/state/db; rm -rf var/state; mv var elsewhere; cat elsewhere/state/db",
    );
    expect(run.output).not.toContain("SECRET");
    expect(read(root, "var/state/db")).toBe("SECRET");
  });

  test("secret files are hidden until they are granted, and git status does not notice", async () => {
    const root = repository({ "test/server.key": "fixture\n", ".env.example": "A=\n", ".gitignore": ".env\n" });
    put(root, { ".env": "A=SECRET\n", "api/deploy.pem": "SECRET\n" });
    const run = shellIn(root)[mode];
    const command = "cat .env api/deploy.pem test/server.key .env.example; git status --short";
    expect((await run(command)).output).toBe(`${PLACEHOLDER}\n${PLACEHOLDER}\nfixture\nA=\n?? api/`);
    expect((await run("cat .env api/*", { secrets: [".env"] })).output).toBe(`A=SECRET\n${PLACEHOLDER}`);
  });
});

test("a project inside the state folder works, and the rest of that folder stays hidden", async () => {
  const state = visibleFolder();
  put(state, { db: "SECRET", "tour/f": "a" });
  const run = await shellIn(join(state, "tour"), { state }).agent("cat f; touch g; cat ../db");
  expect(run.output).toMatch(/^acat: .*No such file/);
  expect(fs.existsSync(join(state, "tour/g"))).toBe(true);
});

test("hiding breaks no tool: JSON stays JSON, and a history linked to /dev/null leaves that alone", async () => {
  const home = folder();
  fs.symlinkSync("/dev/null", join(home, ".bash_history"));
  const { agent } = shellIn(folder({ "secrets.json": '{"a":"SECRET"}' }), { home });
  const run = await agent(`echo x > /dev/null && node -p 'Object.keys(require("./secrets.json")).join()'`);
  expect(run.output).toBe("//");
});

test("a failure that may come from a hidden file names it, and another does not", async () => {
  const { check } = shellIn(folder({ ".env": "DATABASE_URL=x" }));
  expect((await check("set -u; . ./.env; echo $DATABASE_URL")).output).toContain("hides these secret files: .env");
  expect((await check("cp .env backup")).output).toContain("hides these secret files: .env");
  expect((await check("false")).output).toBe("Exit code 1.");
});

test("a key that a command generated is there for the next one", async () => {
  const { agent } = shellIn(folder());
  await agent("echo generated > test.key");
  expect((await agent("cat test.key")).output).toBe("generated");
});

describe("a parallel step's copy", () => {
  function inCopy() {
    const root = repository({ "packages/a/index.js": "main\n", ".gitignore": "node_modules\n*.local\n.env\n" });
    put(root, { "node_modules/dep.js": "dep\n", "config.local": "config\n", ".env": "SECRET" });
    fs.symlinkSync(join(root, "packages/a"), join(root, "node_modules/a"));
    const state = folder({ "copy/packages/a/index.js": "copy\n", "copy/.gitignore": read(root, ".gitignore") });
    const copy = { dir: join(state, "copy"), ignored: ["node_modules", "config.local", ".env"] };
    return { root, dir: copy.dir, ...shellIn(root, { state, copy }) };
  }

  test.each(["agent", "outside"])("takes the project's place for a command run as %s", async (where) => {
    const { root, dir, shell, ...run } = inCopy();
    const before = tree(root);
    expect(await shell.whyNoCopies()).toBeUndefined();
    const { output } = await run[where]("pwd; cat node_modules/{a/index,dep}.js config.local; git status --short");
    expect(output).toBe(`${root}\ncopy\ndep\nconfig\n M packages/a/index.js`);
    await run[where]("echo new > made; echo x | tee node_modules/dep.js config.local .git/config");
    expect(read(dir, "made")).toBe("new\n");
    expect(tree(root)).toEqual(before);
  });

  test("hides the project's secrets, and reaches the host's ports only from outside", async () => {
    const { agent, outside } = inCopy();
    const { port } = await listener();
    expect((await agent("cat .env")).output).toBe(PLACEHOLDER);
    expect((await agent(dial(port))).blocked).toContain(`port ${port}`);
    expect((await outside(dial(port))).output).toBe("pong");
  });

  test("is ruled out where there is no sandbox", async () => {
    const { shell } = shellIn(folder(), { env: { WAYMARK_SANDBOX: "off" } });
    expect(await shell.whyNoCopies()).toContain("need the sandbox");
  });
});
