import { expect, test } from "vitest";
import { call, done, lastText, scriptedSession } from "../../test/support/agents.ts";
import { project } from "../../test/support/file-tools.ts";
import { folder, put } from "../../test/support/folders.ts";

const SERVER = "echo listening; until [ -e go ]; do sleep 0.05; done; echo the port is taken";
const PATIENCE = { timeout: 20_000 };

test.each([
  [{ command: `${SERVER}; exit 7`, background: true }, "has ended with exit code 7"],
  [{ command: `(${SERVER}) &` }, "has ended"],
])("the model is told, once, when %j ends later", async (args, how) => {
  const root = folder();
  let told = false;
  const script = (request) => {
    if (request.messages.length === 1) return call("run_command", args);
    if (told) return done();
    told = lastText(request).includes("Background job");
    put(root, { go: "" });
    return call("run_command", { command: `sleep 0.2; echo ${request.messages.length}` });
  };
  const { session, model } = await scriptedSession(script, { project: root });
  await session.run("Serve").result;
  expect(model.requests.at(-1).text.match(/Background job 1 .*\n.*/g)).toEqual([
    expect.stringContaining(`${how}. Its new output:\nthe port is taken`),
  ]);
});

test("a job's new output can be read, and the job stopped", async () => {
  const p = project();
  const run = async (command, more) => (await p.call("run_command", { command, ...more })).text;
  expect(await run(`${SERVER}; sleep 600`, { background: true })).toMatch(/^listening\n.*`waymark-job 1 stop`/);
  expect(await run("waymark-job 1")).toMatch(/is running. It has no new output/);
  put(p.root, { go: "" });
  await expect.poll(() => run("waymark-job 1"), PATIENCE).toMatch(/output:\nthe port is taken$/);
  expect(await run("waymark-job 1 stop")).toContain("was stopped");
  await expect.poll(() => run("grep -lx sleep /proc/*/comm 2>/dev/null | wc -l"), PATIENCE).toBe("0");
  expect(p.workspace.commands.news()).toEqual([]);
  expect(await run("waymark-job 2")).toContain("There is no job 2");
  expect(await run("waymark-job 1 | tail")).toContain("by itself");
});
