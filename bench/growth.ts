import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAgent } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { benchIn, COMMAND, peakOf, runCommand } from "./command.ts";
import { FINISH } from "./instant-model.ts";
import { inScratch, type Row, sum } from "./measure.ts";

const FOLLOWERS = 50;
const MIB = 2 ** 20;

/** What grows with use: the memory that readers of a long log hold, and the snapshots of a large file. */
export async function benchGrowth(): Promise<Row[]> {
  return [...(await inScratch(stalledFollowers)), ...(await inScratch(appends))];
}

async function stalledFollowers(scratch: string): Promise<Row[]> {
  const { project, env } = benchIn(scratch, []);
  const model = scriptedModel(() => ({ text: "word ".repeat(6000) }));
  const agent = createAgent({ store: join(scratch, "state/waymark.db"), key: project, model, context: 10_000_000 });
  const session = await agent.createSession();
  for (let turn = 0; turn < 300; turn++) await session.ask("More").result;
  await agent.close();

  const server = spawn(process.execPath, [COMMAND, "web", "--port", "0"], { cwd: project, env });
  try {
    const [printed] = await once(server.stdout, "data");
    const { host, hostname, port, searchParams } = new URL(/http:\S+/.exec(String(printed))?.[0] ?? "");
    const path = `/api/sessions/${session.id}/events`;
    const authorization = `Bearer ${searchParams.get("token")}`;
    const log = await (await fetch(`http://${host}${path}?follow=false`, { headers: { authorization } })).arrayBuffer();
    const before = peakOf(server.pid);
    const sockets = Array.from({ length: FOLLOWERS }, () => connect(Number(port), hostname));
    for (const socket of sockets)
      socket.write(`GET ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: ${authorization}\r\n\r\n`);
    await Promise.all(sockets.map((socket) => once(socket, "readable")));
    await sleep(15_000);
    const after = peakOf(server.pid);
    const served = sockets.filter((socket) => String(socket.read(12)) === "HTTP/1.1 200").length;
    for (const socket of sockets) socket.destroy();
    if (served < FOLLOWERS) throw new Error(`Only ${served} followers were served.`);
    return [
      { measure: "The log, as it is sent", value: log.byteLength / 1e6, unit: "MB" },
      { measure: "The server's peak memory after one reader", value: before, unit: "MiB" },
      { measure: `The same with ${FOLLOWERS} followers that read nothing`, value: after, unit: "MiB" },
    ];
  } finally {
    server.kill();
  }
}

async function appends(scratch: string): Promise<Row[]> {
  const bench = benchIn(scratch, []);
  fs.writeFileSync(join(bench.project, "big"), createHash("shake256", { outputLength: 10e6 }).digest());
  await runCommand(bench, ["run", "Append"], (nth) =>
    nth < 10 ? ["run_command", { command: `echo ${nth} >> big` }] : FINISH,
  );
  const folder = join(scratch, "state/snapshots");
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const bytes = sum(names.map((name) => fs.statSync(join(folder, name)).size));
  return [{ measure: "Snapshots after ten appends to 10 MB that do not compress", value: bytes / MIB, unit: "MiB" }];
}
