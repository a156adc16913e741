import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { folder, git, put } from "../support/folders.ts";
import { dial, listener } from "../support/shell.ts";
import { command, finish, move, OUTSIDE, planFile, scene, write } from "./scenes.ts";

/** A loopback server that answers every request with this body. */
async function serve(body) {
  const server = createServer((_, response) => response.end(body)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("adding a dependency takes one question, after the sandbox has said what to do", async () => {
  const source = folder({
    "package/package.json": '{"name":"dep","version":"1.0.0"}',
    "package/index.js": "exports.n = 42",
  });
  const tarball = `${await serve(execFileSync("tar", ["-cz", "package"], { cwd: source }))}/dep.tgz`;
  const install = `cd app && npm install ${tarball} --no-audit --fetch-retries=0 2>&1 | tail -30`;
  const script = [
    command(install),
    command(install, OUTSIDE),
    command(`cd app && node -p 'require("dep").n'`),
    finish(),
  ];
  const { approving, told } = await scene(script, { "app/package.json": "{}", ".gitignore": "node_modules" });
  expect(await approving("run", "Add dep")).toMatchObject({
    outcome: "completed",
    questions: [{ prefixes: ["npm install"] }],
  });
  expect(told()[0]).toContain("retry with outside_sandbox");
  expect(told().at(-1)).toMatch(/^42/);
});

test("a check that needs a database on localhost takes one question, costs no try, and verifies its step", async () => {
  const database = await listener();
  const files = { "db.sh": dial(database.port), "plan.md": planFile({ check: "sh db.sh" }) };
  const { approving } = await scene([finish()], files);
  const { questions, plan } = await approving("apply", "plan.md");
  expect(questions).toMatchObject([
    { kind: "outside", command: "sh db.sh", why: expect.stringContaining(`${database.port}`) },
  ]);
  expect(plan.steps).toMatchObject([{ status: "completed", verified: true }]);
  expect(database.connections).toBe(1);
});

test("a dev server is started, and called by a later command and by the check, with no question", async () => {
  const files = {
    "server.js": 'require("net").createServer((s) => s.end("pong")).listen(3000, () => console.log("listening"));',
    "call.sh": dial(3000),
    "plan.md": planFile({ check: "sh call.sh" }),
  };
  const script = [
    command("node server.js", { background: true }),
    command("until sh call.sh 2>/dev/null; do sleep 0.1; done"),
    finish(),
  ];
  const { approving, told } = await scene(script, files);
  expect(await approving("apply", "plan.md")).toMatchObject({ questions: [], plan: { steps: [{ verified: true }] } });
  expect(told()).toEqual([expect.stringContaining("in the background"), expect.stringMatching(/^pong/)]);
});

test("reading pages takes one question for their host", async () => {
  const origin = await serve("The manual.");
  const script = [move("fetch_url", { url: `${origin}/a` }), move("fetch_url", { url: `${origin}/b` }), finish()];
  const { approving, told } = await scene(script);
  expect(await approving("run", "Read it")).toMatchObject({ outcome: "completed", questions: [{ kind: "host" }] });
  expect(told()).toEqual([expect.stringContaining("The manual."), expect.stringContaining("The manual.")]);
});

test("renaming and deleting files and folders takes no question", async () => {
  const script = [command("mv a b && mv src lib && rm -r old"), finish()];
  const { approving, has } = await scene(script, { a: "1", "src/x": "2", "old/y": "3" });
  expect(await approving("run", "Tidy")).toMatchObject({ outcome: "completed", questions: [] });
  expect(["a", "b", "src", "lib/x", "old"].map(has)).toEqual([false, true, false, true, false]);
});

test("a commit takes one question", async () => {
  const commit = `git add -A && git commit -m "$(cat <<'EOF'\nAdd a\n\nIt was missing.\nEOF\n)"`;
  const { approving, cwd, home } = await scene([write("a"), command(commit, OUTSIDE), finish()]);
  put(home, { ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n" });
  const { questions } = await approving("run", "Add a and commit");
  expect(questions).toMatchObject([{ kind: "outside", prefixes: ["git add", "git commit"] }]);
  expect(git(cwd, "show", "--format=%B", "--name-only")).toBe("Add a\n\nIt was missing.\n\n\na");
});
