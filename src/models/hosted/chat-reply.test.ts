import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { readReply } from "../wire/read-reply.ts";
import { replyParts } from "./chat-reply.ts";

/** The deltas as a server's stream, a byte at a time, so that every character and line is split somewhere. */
function read(deltas, reason = "tool_calls") {
  const chunks = [...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ finish_reason: reason }] }];
  const text = `: waiting\r\n\r\n${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`).join("")}data: [DONE]\r\n\r\n`;
  return readReply(
    "model",
    replyParts(Readable.from([...Buffer.from(text)].map((byte) => Uint8Array.of(byte)))),
    () => {},
  );
}

const piece = (index, id, name, args) => ({ tool_calls: [{ index, id, function: { name, arguments: args } }] });

test.each([
  [
    "numbered and interleaved",
    [
      piece(0, "a", "one", ""),
      piece(1, "b", "two", '{"y"'),
      piece(0, null, null, '{"x":"é"}'),
      piece(1, null, "", ":2}"),
    ],
  ],
  ["all numbered alike", [piece(0, "a", "one", '{"x":"é"}'), piece(0, "b", "two", '{"y":2}')]],
  [
    "not numbered",
    [piece(null, "a", "one", '{"x":'), piece(null, null, null, '"é"}'), piece(null, "b", "two", '{"y":2}')],
  ],
  [
    "named late, or in every piece",
    [
      piece(0, "a", null, '{"x":'),
      piece(0, null, "one", '"é"}'),
      piece(1, "b", "two", '{"y"'),
      piece(1, "b", "two", ":2}"),
    ],
  ],
  ["given objects for arguments", [piece(0, "a", "one", { x: "é" }), piece(1, "b", "two", { y: 2 })]],
])("calls that are %s are put together", async (_, deltas) => {
  expect((await read(deltas)).calls).toEqual([
    { id: "a", name: "one", input: '{"x":"é"}' },
    { id: "b", name: "two", input: '{"y":2}' },
  ]);
});

test("whole calls with no id and no number stay apart, and each gets an id", async () => {
  const { calls } = await read([piece(null, "", "one", "{}"), piece(null, "", "one", "{}")]);
  expect(new Set(calls.map(({ id }) => id)).size).toBe(2);
});

test("content that comes as a list is text, and a reply at the output limit is marked", async () => {
  const content = [
    { type: "thinking", thinking: [] },
    { type: "text", text: "Привет" },
  ];
  expect(await read([{ content }], "length")).toMatchObject({ text: "Привет", truncated: true });
});
