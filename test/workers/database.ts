import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, test } from "vitest";
import { createAgent } from "waymark";
import { freePort } from "../../scripts/free-port.ts";
import { call, done, eventsOf, gate, scriptedAgent, toolResults } from "../support/agents.ts";
import { query, unreliable } from "../support/postgres.ts";
import { collect, sender, tool, worker } from "./support.ts";

/** A database that is new, wrong, full or away. */
export function database(postgres) {
  test("many agents can start at once on an empty database, and a newer store is refused", async () => {
    const store = postgres.store();
    const agents = Array.from({ length: 8 }, (_, n) => sender(store, { runOn: n % 2 ? "workers" : "sender" }));
    await Promise.all(agents.map((agent) => agent.createSession()));
    expect(await agents[0].sessions()).toHaveLength(8);
    expect(await query(store, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);

    await query(store, "UPDATE $own.store_version SET version = 99");
    await expect(sender(store).sessions()).rejects.toThrow(/newer Waymark \(store version 99\)/);
  });

  test("a wrong address gets one sentence on what to do, without the password", async () => {
    const right = new URL(postgres.store());
    await query(right.href, "CREATE ROLE reader LOGIN PASSWORD 's3cret'");
    const changed = (parts) => Object.assign(new URL(right), parts).href;
    const cases = [
      [changed({ port: await freePort() }), /ECONNREFUSED.*check the host and the port/],
      [changed({ password: "s3cret" }), /check the user and the password/],
      [changed({ password: "s3cret%c3" }), /write any % .* as %25/],
      [changed({ search: "?sslmode=verify-full" }), /check sslmode/],
      [changed({ pathname: "/other" }), /create the database/],
      [changed({ username: "reader", password: "s3cret" }), /grant this user CREATE/],
      [changed({ search: "?schema=a;b" }), /needs a schema of its own/],
      [changed({ search: "?pool_size=0" }), /pool_size/],
      [right.href.replace("postgres:", "mysql:"), /must be "memory", a file's path, or postgres:/],
      ...["s3cret/x", "1/s3cret", "1#s3cret", "1?s3cret"].map((password) => [
        `postgres://127.0.0.1:${password}@${right.host}/postgres`,
        /percent-encode/,
      ]),
    ];
    for (const [store, advice] of cases) {
      const error = await (async () => sender(store).work())().catch((thrown) => thrown);
      expect(error).toMatchObject({ code: "invalid", message: expect.stringMatching(advice) });
      expect(`${error.stack} ${error.cause}`).not.toMatch(new RegExp(`s3cret|${right.password}`));
      expect(error.message).not.toMatch(/\. /);
    }
  });

  test("an address that is not a bare URL does not become a file's name", () => {
    for (const store of ['"postgres://me:s3cret@db/app"', "host=db user=me password=s3cret", "Host=db;Password=s3cret"])
      expect(() => createAgent({ store })).toThrow(/^Wrong option: store must be "memory"/);
  });

  test("a connection on which no notification arrives is refused, and nothing is sent", async () => {
    const link = Object.assign(await unreliable(postgres.store()), { deaf: true });
    const agent = sender(link.url);
    const session = await agent.createSession();
    for (const waiting of [() => session.run("Go").result, () => collect(session.events()), () => agent.work()])
      await expect(waiting()).rejects.toThrow(/delivers no notifications: connect directly/);
    expect(await eventsOf(session)).toEqual([]);
  });

  test("an append whose answer is lost with the connection is stored once", async () => {
    const link = await unreliable(postgres.store());
    const script = [call("pay"), (request) => done("Done.", toolResults(request).join())];
    const { agent } = scriptedAgent(script, { store: link.url, tools: [tool("pay", () => "Paid")] });
    const session = await agent.createSession();
    link.loseAnswerTo = "call_started";
    expect((await session.run("Pay").result).output).toBe("Paid");
    expect([link.loseAnswerTo, (await eventsOf(session, "call_started")).length]).toEqual([undefined, 1]);
  });

  test("while no connection is to be had, work waits", async () => {
    const url = new URL(postgres.store());
    await query(
      url.href,
      "CREATE ROLE few LOGIN PASSWORD 'few' CONNECTION LIMIT 2; GRANT CREATE ON DATABASE postgres TO few",
    );
    const store = Object.assign(url, { username: "few", password: "few" }).href;
    const others = [new pg.Client(store), new pg.Client(store)];
    for (const other of others) await other.connect();
    const created = scriptedAgent([{ text: "Hi" }], { store }).agent.createSession();
    expect(await Promise.race([created, sleep(500, "waits")])).toBe("waits");
    for (const other of others) await other.end();
    expect((await (await created).ask("Hello").result).output).toBe("Hi");
  });

  test("a server that is down for longer than the lease costs no call its result", async () => {
    const store = postgres.store();
    const held = gate();
    const script = (request) =>
      toolResults(request).length > 0 ? done("Done.", toolResults(request).join()) : call("pay");
    const options = { tools: [tool("pay", () => held.pass("Paid"))], work: { leaseSeconds: 3 } };
    const workers = [worker(store, script, options), worker(store, script, options)];
    const agent = sender(store);
    const closing = createAgent({ store, env: {} });
    await closing.sessions();
    const before = (await agent.createSession()).run("Pay");
    await held.reached;

    await postgres.server.stop("crash");
    const during = agent.createSession().then((session) => session.run("Pay").result);
    const cutShort = closing.sessions().catch((error) => error.name);
    held.open();
    await closing.close();
    await sleep(3200);
    await postgres.server.start();
    expect([(await before.result).output, (await during).output, await cutShort]).toEqual([
      "Paid",
      "Paid",
      "WaymarkError",
    ]);
    expect(workers[0].errors[0]).toMatch(/^Postgres at 127\.0\.0\.1/);
  });
}
