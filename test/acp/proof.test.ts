import { expect, test } from "vitest";
import { BEND, DO_BEND, greetingProject, LIMIT_FILES, publish } from "../support/greeting.ts";
import { openEditor } from "./editor.ts";

test("an editor is shown changed tests and how to accept them, and can verify", async () => {
  const project = await greetingProject([publish([BEND]), ...DO_BEND], LIMIT_FILES);
  const { stdout } = await project.run(["plan", "Raise it", "--json"]);
  const editor = await openEditor(project);
  const session = await editor.loadSession(JSON.parse(stdout.trim().split("\n").at(-1)).session);
  await session.prompt("/implement");
  expect(editor.said()).toMatch(/not verified.*Changed tests \(step 1\).*\+grep -qx 1 limit.*\/accept accepts them/s);

  editor.updates.length = 0;
  await session.prompt("/accept");
  await session.prompt("/verify");
  expect(editor.said()).toMatch(/Step 1 is verified.*checks again.*1 verified, 0 proved/s);
  expect(editor.said()).not.toContain("/accept");
  expect(editor.calls()).toMatchObject([{ title: `Check: ${BEND.check}`, status: "completed" }]);
  expect(editor.of("plan").at(-1).entries[0].content).toBe("Raise the limit (verified)");
});
