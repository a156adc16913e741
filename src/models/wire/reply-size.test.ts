import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { webServer } from "../../../test/support/file-tools.ts";
import { openModel } from "../../../test/support/model-port.ts";

const words = "word ".repeat(20_000);
const chat = (delta) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;

it.each([
  ["text", "openai-compatible", chat({ content: words }), "2,000,000 characters"],
  ["reasoning", "openai-compatible", chat({ reasoning: words }), "2,000,000 characters"],
  [
    "a call",
    "openai-compatible",
    chat({ tool_calls: [{ index: 0, function: { arguments: words } }] }),
    "2,000,000 characters",
  ],
  [
    "Gemini's text",
    "google",
    `data: ${JSON.stringify({ candidates: [{ content: { parts: [{ text: words }] } }] })}\n\n`,
    "2,000,000 characters",
  ],
  ["one line", "openai-compatible", `data: ${words}`, "128 MB"],
  ["one line from Ollama", "ollama", words, "128 MB"],
])("endless %s fails at the limit, with the connection closed and no retry", async (_, provider, piece, limit) => {
  const closed = [];
  const { url } = await webServer((request, response) => {
    if (request.url === "/api/show") return response.end("{}");
    closed.push(new Promise((resolve) => response.on("close", resolve)));
    response.writeHead(200, { "content-type": "text/event-stream" });
    const endless = new Readable({ read: () => endless.push(piece) });
    endless.pipe(response);
  });
  const { ask } = openModel(`${provider}/test`, { baseUrl: url, env: { GEMINI_API_KEY: "key-for-the-test-server" } });

  expect(await ask()).toMatchObject({ kind: "failure", message: expect.stringContaining(`limit of ${limit}`) });
  expect(await Promise.all(closed)).toHaveLength(1);
});
