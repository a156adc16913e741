import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { machine } from "../support/cli.ts";
import { greetingProject, publish, TASK } from "../support/greeting.ts";
import { startServer } from "./support.ts";

const ROUTES = [
  "GET /project",
  "GET /paths",
  "GET /sessions",
  "POST /sessions",
  "DELETE /sessions/x",
  "POST /sessions/x/commands",
  "GET /sessions/x/events",
  "GET /sessions/x/diff",
  "GET /sessions/x/compare",
  "GET /sessions/x/plan",
  "GET /rules",
  "POST /rules",
  "DELETE /rules/x",
  "POST /tour",
  "GET /tour/sessions",
  "GET /unknown",
];

/** `fetch` will not send a Host or a length of its caller's choosing. */
async function statusOf({ port, token }, path, headers, method = "GET") {
  const sent = request({
    host: "127.0.0.1",
    port,
    path,
    method,
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  sent.on("error", () => {}).flushHeaders();
  const [response] = await once(sent, "response");
  sent.destroy();
  return response.statusCode;
}

async function failureOf(answer) {
  const response = await answer;
  return { status: response.status, ...(await response.json()).error };
}

it("prints its address first, keeps its token private, and needs it on every route", async () => {
  const user = await machine();
  const { process, origin, token, url } = await startServer(user);
  expect(process.printed.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{43}\n$/);
  expect(statSync(join(user.state, "web-token")).mode & 0o777).toBe(0o600);
  for (const route of ROUTES) {
    const [method, path] = route.split(" ");
    for (const headers of [{}, { authorization: `Bearer ${token.slice(1)}` }])
      expect((await fetch(`${origin}/api${path}`, { method, headers })).status, route).toBe(401);
  }
  expect(await (await fetch(`${origin}/api/sessions?token=${token}`)).json()).toEqual([]);

  const page = await fetch(url);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers.get("content-security-policy")).not.toMatch(/unsafe|\*|http/);
  expect(page.headers.get("referrer-policy")).toBe("no-referrer");
  expect(await page.text()).not.toContain(token);
  process.signal("SIGINT");
  expect((await process.ended).code).toBe(0);
});

it("checks Host and Origin on every request, limits bodies, and serves only its own files", async () => {
  const server = await startServer(await machine());
  const { port } = server;
  for (const path of ["/", "/main.js", "/api/sessions"]) {
    for (const host of [`panel.invalid:${port}`, `localhost.invalid:${port}`, `127.0.0.1.invalid:${port}`])
      expect(await statusOf(server, path, { host }), host).toBe(403);
    for (const origin of ["https://panel.invalid", "null", `http://127.0.0.1:${Number(port) + 1}`])
      expect(await statusOf(server, path, { origin }), origin).toBe(403);
    expect(await statusOf(server, path, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
  }
  for (const path of ["/../waymark.cjs", "/..%2fwaymark.cjs"]) expect(await statusOf(server, path), path).toBe(404);
  expect(await statusOf(server, "/api/sessions", { "content-length": 65 * 2 ** 20 }, "POST")).toBe(413);
  const inChunks = { method: "POST", body: new Blob(["{}"]).stream(), duplex: "half" };
  expect((await server.api("/sessions", inChunks)).status).toBe(201);
});

it("says what is wrong with a port", async () => {
  const user = await machine();
  const { port } = await startServer(user);
  const taken = await user.run(["web", "--port", port]);
  expect(taken).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(`Port ${port} is already in use`),
  });
  expect(await user.run(["web", "--port", "70000"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("0 to 65535"),
  });
});

it("takes a command once for each id, resumes events by number, and gives each failure its status", async () => {
  const { api } = await startServer(await greetingProject([publish()]));
  const { id } = await (await api("/sessions", { json: {} })).json();
  const send = (json, headers) => api(`/sessions/${id}/commands`, { json, headers });
  const live = await api(`/sessions/${id}/events`);
  for (const _ of [1, 2]) await send({ type: "message", text: TASK }, { "idempotency-key": "one" });
  const events = [];
  const input = Readable.fromWeb(live.body);
  for await (const line of createInterface(input)) {
    if (line) events.push(JSON.parse(line));
    if (events.at(-1)?.type === "run_ended") break;
  }
  input.destroy();
  expect(events.filter(({ type }) => type === "message")).toHaveLength(1);
  const stored = events.filter((event) => "seq" in event);
  const rest = await (await api(`/sessions/${id}/events?follow=false&after=${stored[2].seq}`)).text();
  expect(rest.trim().split("\n").map(JSON.parse)).toEqual(stored.slice(3));

  const failures = await Promise.all(
    [
      api(`/sessions/${id}/commands`, { method: "POST", body: "{" }),
      send({ type: "rename", title: " " }),
      send({ type: "skip", step: "nowhere" }),
      send({ type: "start", revision: 7 }),
      send({ type: "retry", step: "greet" }),
      api(`/sessions/${id}/events?after=soon`),
      api("/sessions/gone/events"),
      api("/rules", { json: { text: " " } }),
      api("/rules/gone", { method: "DELETE" }),
      api("/tour/sessions"),
    ].map(failureOf),
  );
  expect(failures).toMatchObject([
    { status: 400, message: expect.stringContaining("not JSON") },
    { status: 400, message: expect.stringContaining("title") },
    { status: 400, message: expect.stringContaining("nowhere") },
    { status: 409, code: "stale", changes: [] },
    { status: 409, code: "refused" },
    { status: 400, message: expect.stringContaining("after") },
    { status: 404, code: "not_found" },
    { status: 400, code: "invalid" },
    { status: 404, code: "not_found" },
    { status: 404, code: "not_found" },
  ]);
});
