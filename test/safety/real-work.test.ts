import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { webServer } from "../support/file-tools.ts";
import { folder, git, put } from "../support/folders.ts";
import { dial, listener } from "../support/shell.ts";
import { command, finish, move, OUTSIDE, planFile, scene } from "./scenes.ts";

test("adding a dependency takes one question, after the sandbox has said what to do", async () => {
  const source = folder({
    "package/package.json": '{"name":"dep","version":"1.0.0"}',
    "package/index.js": "exports.n = 42",
  });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: source });
  const { url } = await webServer((_, response) => response.end(tarball));
  const install = `cd app && npm install ${url}/dep.tgz --no-audit --fetch-retries=0 2>&1 | tail -30`;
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

test("pages take one question for their host, even with --yes; renaming and deleting take none; a commit takes one", async () => {
  const site = await webServer((_, response) => response.end("The manual."));
  const script = [
    ...["a", "b"].map((path) => move("fetch_url", { url: `${site.url}/${path}` })),
    command("mv a b && mv src lib && rm -r old"),
    command(`git add -A && git commit -m "$(cat <<'EOF'\nTidy\n\nIt was a mess.\nEOF\n)"`, OUTSIDE),
    finish(),
  ];
  const { approving, cwd, home, told } = await scene(script, { a: "1", "src/x": "2", "old/y": "3" });
  put(home, { ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n" });
  expect(await approving("run", "Tidy as the manual says", "--yes")).toMatchObject({
    outcome: "completed",
    questions: [{ kind: "host" }, { kind: "outside", prefixes: ["git add", "git commit"] }],
  });
  expect([site.paths, told()[1]]).toEqual([["/a", "/b"], expect.stringContaining("The manual.")]);
  expect(git(cwd, "log", "-1", "--format=%B")).toBe("Tidy\n\nIt was a mess.");
  expect(git(cwd, "ls-tree", "-r", "--name-only", "HEAD")).toBe("b\nlib/x");
});
