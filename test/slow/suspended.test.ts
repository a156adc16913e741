import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { command, finish, scene, write } from "../cli/scenes.ts";

test.runIf(process.platform === "linux")(
  "a run that is stopped for longer than its lease keeps the project, and then finishes",
  { timeout: 180_000 },
  async () => {
    const slow = command("touch began; sleep 34; touch a");
    const { start, run, has, cwd } = await scene([slow, finish(), write("b"), finish()]);
    const first = start(["run", "A", "--json"]);
    await expect.poll(() => has("began"), { timeout: 30_000 }).toBe(true);
    first.signal("SIGSTOP");
    await sleep(32_000);
    const { result } = await run(["run", "B", "--json"]);
    expect(result).toMatchObject({
      outcome: "paused",
      reason: expect.stringContaining(`kill -CONT ${first.child.pid}`),
    });
    first.signal("SIGCONT");
    expect((await first.ended).result.records).toMatchObject([{ files: [{ path: "a" }, { path: "began" }] }]);
    expect((await run(["resume", "--session", result.session])).code).toBe(0);
    await run(["undo", "--session", result.session]);
    expect(readdirSync(cwd)).toEqual(["a", "began"]);
  },
);
