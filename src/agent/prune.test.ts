import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { gate, scriptedAgent } from "../../test/support/agents.ts";
import { folder } from "../../test/support/folders.ts";

const DAY_MS = 86_400_000;

test("pruning deletes the idle sessions that are old enough, and their text leaves the disk", async () => {
  const place = folder();
  const held = gate();
  const { agent } = scriptedAgent(
    [{ text: `forgotten ${"x".repeat(300_000)}` }, () => held.pass({ text: "late" }), { text: "kept" }],
    {
      store: join(place, "store.db"),
    },
  );
  const [old, running] = [await agent.createSession(), await agent.createSession()];
  await old.ask("Old").result;
  const run = running.ask("Slow");
  await held.reached;
  vi.setSystemTime(Date.now() + 10 * DAY_MS);
  onTestFinished(() => void vi.useRealTimers());
  const recent = await agent.createSession();
  await recent.ask("New").result;

  const ids = (summaries) => summaries.map(({ id }) => id);
  expect(await agent.pruneSessions({ olderThanDays: 11 })).toEqual([]);
  expect(ids(await agent.pruneSessions({ olderThanDays: 9, dryRun: true }))).toEqual([old.id]);
  expect(await agent.sessions()).toHaveLength(3);
  expect(ids(await agent.pruneSessions({ olderThanDays: 9 }))).toEqual([old.id]);
  expect(ids(await agent.sessions())).toEqual([recent.id, running.id]);
  const bytes = Buffer.concat(readdirSync(place).map((name) => readFileSync(join(place, name))));
  expect([bytes.includes("forgotten"), bytes.length < 300_000]).toEqual([false, true]);
  held.open();
  expect((await run.result).output).toBe("late");
  await expect(agent.pruneSessions({ olderThanDays: Number.NaN })).rejects.toThrow("olderThanDays");
});
