import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { machine } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { publish, scene, work } from "./scenes.ts";

test("with no model, no terminal and no sandbox, the demo says so and the script's work is really checked", async () => {
  const { run } = await machine({ env: { WAYMARK_SANDBOX: "off", TMPDIR: folder() } });
  const { code, stdout, stderr } = await run(["demo"]);
  expect(stderr).toContain("a scripted one stands in");
  expect(stderr).toMatch(/Warning: .*sandbox/);
  expect(stdout).toContain("3 of 3 steps finished, 3 verified");
  expect(stderr).toMatch(/Sent back to the agent\. This step breaks step 2/);
  expect(stdout).toMatch(/No proof \(steps 1–3\): /);
  expect(code).toBe(0);

  const [, project] = stderr.match(/a copy of the sample, in (.*)/);
  const printed = execFileSync("node", ["src/cli.js", "1,000", "A", "B", "C", "--tip", "10"], { cwd: project });
  expect(String(printed)).toBe("A pays 366.67\nB pays 366.67\nC pays 366.66\n");
});

test("the demo uses a model that is set up", async () => {
  const { run } = await scene([publish("a"), ...work("a")]);
  const { code, stdout, stderr } = await run(["demo"], { env: { TMPDIR: folder() } });
  expect(code).toBe(0);
  expect(stdout).toContain("Completed: Write the files");
  expect(stderr).not.toContain("scripted");
});
