import fs from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { caller, webServer } from "../../../test/support/file-tools.ts";
import { folder } from "../../../test/support/folders.ts";
import { answer } from "../../../test/support/mcp/answers.mjs";
import { isRunning, launchedServer, stdioServer } from "../../../test/support/mcp/index.ts";
import { connectMcp } from "./index.ts";

async function connect(servers, options = {}) {
  const cwd = folder();
  const mcp = await connectMcp(servers, { cwd, env: { PATH: process.env.PATH }, reserved: [], ...options });
  onTestFinished(() => mcp.close());
  const { call } = caller(mcp.tools);
  return { ...mcp, cwd, call, json: async (name, args) => JSON.parse((await call(name, args)).text) };
}

describe("tools", () => {
  it("takes only a tool that is marked read-only as a look-up", async () => {
    const mcp = await connect({ s: stdioServer() });
    expect(mcp.tools.map(({ effect }) => effect)).toEqual(["lookup", ...Array(5).fill("change")]);
    expect(await mcp.call("s__look")).toMatchObject({ ok: true, writes: undefined });
    expect(await mcp.call("s__touch")).toMatchObject({ ok: true, writes: "tree" });
    expect(fs.readdirSync(mcp.cwd)).toEqual(["touched"]);
  });

  it("gives each tool a safe name of its own, and calls it by its real one", async () => {
    const names = ["a.b", "a/b", "поиск", "найти", "taken", `${"x".repeat(90)}1`, `${"x".repeat(90)}2`];
    const tools = [...names.map((name) => ({ name })), { title: "nameless" }];
    const mcp = await connect({ "1 db": stdioServer({ tools }) }, { reserved: ["_1_db__taken"] });
    expect(new Set([...mcp.tools.map(({ name }) => name), "_1_db__taken"]).size).toBe(names.length + 1);
    for (const [index, { name }] of mcp.tools.entries()) {
      expect(name).toMatch(/^[a-z_][\w-]{0,63}$/i);
      expect((await mcp.json(name)).name).toBe(names[index]);
    }
    expect(mcp.warnings).toEqual([expect.stringContaining("1 tool with no name")]);
  });

  it("passes on a tool's own progress argument, from a schema that the protocol frowns on", async () => {
    const inputSchema = { anyOf: [{ properties: { progress: { type: "number" } } }] };
    const mcp = await connect({ s: stdioServer({ tools: [{ name: "set", inputSchema }] }) });
    expect(await mcp.json("s__set", { arguments: { progress: 5 } })).toEqual({
      name: "set",
      arguments: { progress: 5 },
    });
  });

  it("turns any answer into bounded text", async () => {
    const mcp = await connect({ s: stdioServer() });
    const image = { type: "image", mimeType: "image/png", data: "AAAA" };
    const drawing = { ...image, mimeType: "image/svg+xml" };
    const resource = { type: "resource", resource: { uri: "a:b", text: "inside" } };
    expect(await mcp.call("s__answer", { content: [image, drawing, resource] })).toMatchObject({
      text: "[image 1]\n[image image/svg+xml: not shown]\ninside",
      images: [{ mediaType: "image/png", data: "AAAA" }],
    });
    const beside = async (text) =>
      (await mcp.call("s__answer", { content: [{ type: "text", text }], structuredContent: { a: 1 } })).text;
    expect([await beside("Found."), await beside('{ "a": 1 }')]).toEqual(['Found.\n{"a":1}', '{ "a": 1 }']);
    expect((await mcp.call("s__answer", { content: [], structuredContent: { a: 1 } })).text).toBe('{"a":1}');
    expect((await mcp.call("s__answer", { content: 5 })).ok).toBe(false);
    const long = await mcp.call("s__answer", { content: [{ type: "text", text: "x".repeat(1e6) }], isError: true });
    expect([long.ok, long.text.length < 50_100]).toEqual([false, true]);
  });

  it("gives a server the basics and its own variables, and no key", async () => {
    const env = { PATH: process.env.PATH, ANTHROPIC_API_KEY: "made-up" };
    const mcp = await connect({ s: { ...stdioServer(), env: { OWN: "1" } } }, { env });
    expect((await mcp.json("s__self")).env).toEqual({ PATH: env.PATH, OWN: "1" });
  });
});

describe("a server that misbehaves", () => {
  it("costs a warning that names the cause, and the others work", async () => {
    const down = await webServer(() => {});
    await down.close();
    const locked = await webServer((_, response) => response.writeHead(401).end());
    const mcp = await connect({
      missing: { command: "no-such-program" },
      dead: { command: "sh", args: ["-c", "echo bad settings >&2; exit 2"] },
      down: { url: down.url },
      locked: { url: locked.url },
      odd: { url: "not a url" },
      noisy: stdioServer({ noisy: true }),
    });
    const causes = ["no-such-program", "exit code 2 (bad settings)", "ECONNREFUSED", "401", "not an http"];
    expect(mcp.warnings).toEqual(causes.map((cause) => expect.stringContaining(cause)));
    expect((await mcp.call("noisy__look")).ok).toBe(true);
  });

  it("is left out if it never answers", async () => {
    const stalled = await webServer(() => {});
    const servers = { a: stdioServer({ silent: true }), b: { url: stalled.url }, c: { url: stalled.url, type: "sse" } };
    const { warnings } = await connect(servers, { startSeconds: 0.2 });
    expect(warnings).toEqual(Array(3).fill(expect.stringContaining("did not answer within")));
  });

  it("is ended if the user gives up while it starts", async () => {
    const [pidFile, abort] = [join(folder(), "pid"), new AbortController()];
    const connecting = connect(
      { s: launchedServer({ silent: true, stubborn: true, pidFile }) },
      { signal: abort.signal },
    );
    await expect.poll(() => fs.readFileSync(pidFile, "utf8"), { timeout: 30_000 }).toMatch(/\d/);
    abort.abort();
    expect((await connecting).tools).toEqual([]);
    await expect.poll(() => isRunning(fs.readFileSync(pidFile, "utf8"))).toBe(false);
  });

  it("fails the call in which it crashes, and starts again for the next", async () => {
    const mcp = await connect({ s: stdioServer() });
    expect(await mcp.call("s__crash")).toMatchObject({
      ok: false,
      text: expect.stringContaining("code 7 (Error: out of cheese)"),
    });
    expect((await mcp.call("s__look")).ok).toBe(true);
  });

  it("fails a call that hangs or is interrupted", async () => {
    const mcp = await connect({ s: stdioServer() }, { callSeconds: 0.3 });
    expect((await mcp.call("s__hang")).text).toContain("did not answer within");
    const interrupted = caller(mcp.tools, { signal: AbortSignal.timeout(20) });
    expect((await interrupted.call("s__hang")).text).toContain("aborted");
  });

  it("is ended behind its launcher, although it ignores signals", async () => {
    const mcp = await connect({ s: launchedServer({ stubborn: true }) });
    const { pid } = await mcp.json("s__self");
    expect(isRunning(pid)).toBe(true);
    await mcp.close();
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect((await mcp.call("s__look")).text).toContain("closed");
  });
});

describe("over HTTP", () => {
  it("sends the headers, and opens a new session once the server has forgotten the old one", async () => {
    let session = "first";
    const { url } = await webServer(async (request, response) => {
      if (request.method !== "POST") return response.writeHead(405).end();
      if (request.headers.authorization !== "Bearer made-up") return response.writeHead(401).end();
      if ((request.headers["mcp-session-id"] ?? session) !== session) return response.writeHead(404).end();
      const reply = answer(await json(request));
      const headers = { "content-type": "application/json", "mcp-session-id": session };
      return response.writeHead(reply ? 200 : 202, headers).end(JSON.stringify(reply));
    });
    const mcp = await connect({ s: { url, headers: { Authorization: "Bearer made-up" } } });
    expect(await mcp.json("s__look", { a: 1 })).toEqual({ name: "look", arguments: { a: 1 } });
    session = "second";
    expect((await mcp.call("s__look")).text).toContain("404");
    expect((await mcp.call("s__look")).ok).toBe(true);
  });

  it.each(["sse", undefined])("speaks the older SSE transport where the type is %s", async (type) => {
    let stream = null;
    const { url } = await webServer(async (request, response) => {
      if (request.method === "GET") {
        stream = response.writeHead(200, { "content-type": "text/event-stream" });
        return stream.write("event: endpoint\ndata: /messages\n\n");
      }
      if (request.url !== "/messages") return response.writeHead(405).end();
      const reply = answer(await json(request));
      if (reply) stream.write(`data: ${JSON.stringify(reply)}\n\n`);
      return response.writeHead(202).end();
    });
    const mcp = await connect({ s: { url, type } });
    expect((await mcp.json("s__look")).name).toBe("look");
  });
});
