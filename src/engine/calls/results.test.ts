import { expect, test } from "vitest";
import { call, done, eventsOf, scriptedSession, together } from "../../../test/support/agents.ts";
import { folder } from "../../../test/support/folders.ts";

const PNG = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
const read = (path) => call("read_file", { path });

async function reading(first, later = [], options = {}) {
  const project = folder({ "a.png": PNG, "b.txt": "words" });
  const { session, model } = await scriptedSession([first, ...later, done()], { project, ...options });
  await session.run("Look").result;
  return { session, requests: model.requests };
}

test("a result's image follows all the results of its reply, stays in place, and is in no public event", async () => {
  const { requests, session } = await reading(together(read("a.png"), read("b.txt")), [read("b.txt")]);
  expect(requests[1].messages.slice(2)).toMatchObject([
    { role: "tool", text: "a.png is an image (16 bytes)." },
    { role: "tool", text: "words" },
    { role: "user", text: expect.stringContaining("the image a.png"), images: ["image/png"] },
  ]);
  expect(requests[2].messages.slice(0, 5)).toEqual(requests[1].messages);
  expect(JSON.stringify(await eventsOf(session))).not.toContain(PNG.toString("base64"));
});

test("a model that refuses images goes on without it, and is told", async () => {
  const blind = () => Promise.reject(Object.assign(new Error("image input is not supported"), { statusCode: 400 }));
  const { requests } = await reading(read("a.png"), [blind]);
  expect(requests[2].text).toContain("Left out: the image a.png");
});

test("an image that would overfill a small context is left out, and the model is told", async () => {
  const { requests } = await reading(read("a.png"), [], { context: 6000 });
  expect(requests[1].messages.at(-1).text).toContain("no room for 1 image");
});
