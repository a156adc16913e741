import { afterAll, expect, test } from "vitest";
import { DO_GREET, DO_NOTE, GREET, greetingProject, NOTE, publish, SIGN, TASK } from "./support/greeting.ts";
import { openTerminal } from "./terminal/terminal.ts";
import { closeBrowser, startServer, visit } from "./web/support.ts";

afterAll(closeBrowser);

test("one session is planned in the terminal, edited in the panel and applied from the command line", async () => {
  const project = await greetingProject([publish([GREET, SIGN, NOTE]), ...DO_NOTE, ...DO_GREET]);
  const terminal = await openTerminal(project);
  terminal.enter(TASK);
  await terminal.shows("Implement this plan?");

  const panel = await visit((await startServer(project)).url);
  await panel.page.getByRole("link", { name: TASK }).click();
  await panel.shows("0 of 3", "Ready");
  await panel.button("Delete step", panel.row(SIGN.title)).click();
  await panel.button("Move up", panel.row(NOTE.title)).click();
  await panel.button("Save").click();
  await terminal.shows(/You edited the plan \(revision 2\)[\s\S]*○ 1\. Write a note\n {2}○ 2\. Change the greeting/);

  // The terminal's menu was opened on revision 1.
  await terminal.choose("In this session");
  await terminal.shows("The plan is at revision 2, not 1.");

  const { code, result } = await project.run(["apply", "--json"]);
  expect(code).toBe(0);
  expect(result.plan.steps).toMatchObject([
    { id: NOTE.id, verified: true },
    { id: GREET.id, verified: true },
  ]);
  expect([project.read("note.txt"), project.read("hello.txt")]).toEqual(["noted\n", "hello world\n"]);
  expect(panel.page.url()).toContain(result.session);
  await panel.shows("2 of 2", "Completed");
  await terminal.shows("Greeting · Completed · 2 of 2");
});
