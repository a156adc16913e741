import { expect, test } from "vitest";
import { put } from "../support/folders.ts";
import { greetingProject } from "../support/greeting.ts";

test("a user with no setup sends under 10,000 bytes, and one with a command at home can run it", async () => {
  const project = await greetingProject(() => ({ text: "Done." }));
  await project.run(["run", "/fix 12"]);
  put(project.home, { ".claude/commands/fix.md": "Fix issue $ARGUMENTS.", ".claude/CLAUDE.md": "Use tabs." });
  await project.run(["run", "/fix 12"]);

  const [bare] = project.model.requests;
  expect(bare.text).toContain("/fix 12");
  expect(Buffer.byteLength(bare.raw)).toBeLessThan(10_000);
  expect(project.model.requests.at(-1).text).toMatch(/Use tabs\..*Fix issue 12\./s);
});
