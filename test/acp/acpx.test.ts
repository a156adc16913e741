import { resolve } from "node:path";
import { expect, test } from "vitest";
import { launch } from "../support/cli.ts";
import { DO_GREET, DO_NOTE, greetingProject, publish, TASK } from "../support/greeting.ts";

const ACPX = resolve(import.meta.dirname, "../../node_modules/.bin/acpx");

function acpx({ command, cwd, env }, permissions) {
  const agent = `"${process.execPath}" "${command}" acp`;
  return launch(process.execPath, [ACPX, "--agent", agent, permissions, "exec", TASK], { cwd, env }).ended;
}

test("acpx, an independent client, completes a plan and its implementation", async () => {
  const project = await greetingProject([publish(), ...DO_GREET, ...DO_NOTE]);
  const { code, stdout } = await acpx(project, "--approve-all");
  expect(stdout).toContain("[completed] Write a note (proved)");
  expect(stdout).not.toContain("[error]");
  expect(code).toBe(0);
  expect([project.read("hello.txt"), project.read("note.txt")]).toEqual(["hello world\n", "noted\n"]);
});

test("a client that approves only reads gets the plan, and nothing starts", async () => {
  const project = await greetingProject([publish()]);
  const { stdout } = await acpx(project, "--approve-reads");
  expect(stdout).toContain("[pending] Write a note");
  expect(await project.plan()).toMatchObject({ status: "ready" });
});
