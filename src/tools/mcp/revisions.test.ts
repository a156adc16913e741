import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { caller, webServer } from "../../../test/support/file-tools.ts";
import { growingServer } from "../../../test/support/mcp/sdk-server.mjs";
import { connectMcp } from "./index.ts";

const SERVER = join(import.meta.dirname, "../../../test/support/mcp/sdk-server.mjs");

async function connect(server) {
  const mcp = await connectMcp({ s: server }, { cwd: "/", env: {}, reserved: [], startSeconds: 50 });
  onTestFinished(() => mcp.close());
  expect(mcp.warnings).toEqual([]);
  return mcp;
}

test.each(["serve", "reject"])(
  "a program that would %s the older handshake works, and its tools can change",
  async (legacy) => {
    const mcp = await connect({ command: process.execPath, args: [SERVER, legacy] });
    expect((await caller(mcp.tools).call("s__grow")).text).toBe("grew");
    const names = async () => (await mcp.refreshed()).tools.map(({ name }) => name);
    await expect.poll(names, { timeout: 20_000 }).toEqual(["s__grow", "s__grown"]);
  },
);

test("an HTTP server that speaks only the newer revision works", async () => {
  const handler = createMcpHandler(growingServer, { legacy: "reject" });
  const { url } = await webServer(async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? await buffer(request) : undefined;
    const answer = await handler.fetch(new Request(url, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
  expect((await caller((await connect({ url })).tools).call("s__grow")).text).toBe("grew");
});
