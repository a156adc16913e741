import { expect, test, vi } from "vitest";
import { scriptedSession } from "../../../test/support/agents.ts";
import { Database } from "../../store/database.ts";

const LONG = "x".repeat(30_000);

/** Counts the bytes of events that are read from the store. */
function watchReads() {
  const spy = vi.spyOn(Database.prototype, "rows");
  return () => spy.mock.results.flatMap(({ value }) => value).reduce((sum, { event = "" }) => sum + event.length, 0);
}

test("a reader that stalls has read one page of a long log, and later gets all the rest in order", async () => {
  const { session } = await scriptedSession(() => ({ text: LONG }), { context: 1_000_000 });
  for (let turn = 0; turn < 30; turn++) expect((await session.ask(`${turn}`).result).output).toBe(LONG);
  const bytesRead = watchReads();
  const reader = session.events({ follow: false })[Symbol.asyncIterator]();
  await reader.next();
  expect(bytesRead()).toBeLessThan(LONG.length * 10);
  vi.restoreAllMocks();
  const asked = [];
  for await (const event of reader) if (event.type === "message") asked.push(Number(event.text));
  expect(asked).toEqual([...Array(30).keys()]);
});

test("a follower's events end when the session is deleted, and an attachment is found by its event", async () => {
  const { agent, session } = await scriptedSession([{ text: "Seen." }]);
  const attachments = [{ kind: "text", name: "a.txt", text: "a" }];
  await session.ask("Look", { attachments }).result;
  for await (const { type, seq } of session.events()) {
    if (type !== "message") continue;
    expect(await session.attachment(seq, 0)).toEqual(attachments[0]);
    await expect(session.attachment(seq, 1)).rejects.toMatchObject({ code: "not_found" });
    await expect(session.send({ type: "message", text: "Late", request: "r1" })).rejects.toThrow("no longer open");
    await agent.deleteSession(session.id);
  }
  expect(await agent.sessions()).toEqual([]);
});

test("what is added while a follower stalls is not kept for it, and none of it is missed or doubled", async () => {
  const { session } = await scriptedSession([]);
  await session.send({ type: "rename", title: "first" });
  const reader = session.events()[Symbol.asyncIterator]();
  await reader.next();
  const titles = Array.from({ length: 400 }, (_, index) => `title ${index}`);
  for (const title of titles) await session.send({ type: "rename", title });
  const bytesRead = watchReads();
  const seen = [];
  for await (const { title } of reader) if (seen.push(title) === titles.length) break;
  expect(seen).toEqual(titles);
  expect(bytesRead()).toBeGreaterThan(300 * 40);
  vi.restoreAllMocks();
});
