import { once } from "node:events";
import { connect, createServer } from "node:net";
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { throwAwayPostgres } from "../../scripts/throw-away-postgres.ts";

/** One server for a file's tests. Each call of `store` gives the URL of a schema that nobody has used. */
export function postgresForFile(settings = { fsync: "off" }) {
  let schemas = 0;
  const shared = { server: undefined, store: () => `${shared.server.url}?schema=test_${++schemas}` };
  beforeAll(async () => {
    shared.server = await throwAwayPostgres(settings);
  });
  afterAll(() => shared.server?.remove());
  return shared;
}

/** Runs statements on a connection of their own. `$own` and `$jobs` are the store's schemas. */
export async function query(store, sql, values?) {
  const schema = new URL(store).searchParams.get("schema") ?? "waymark";
  const client = new pg.Client(store);
  await client.connect();
  const text = sql.replaceAll("$own", schema).replaceAll("$jobs", `${schema}_jobs`);
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** A way to the server that can fail as a network does. */
export async function unreliable(store) {
  const url = new URL(store);
  const port = Number(url.port);
  const sockets = new Set();
  let held = Promise.resolve();
  const link = {
    url: "",
    down: false,
    /** The next statement that holds this text reaches the server, and the connection breaks in place of its answer. */
    loseAnswerTo: undefined,
    /** The next statement that holds `text` reaches the server. Then nothing passes `until` that resolves. */
    holdAnswerTo: undefined,
    /** `LISTEN` succeeds and has no effect, as behind a pooler in transaction mode. */
    deaf: false,
    /** Every chunk that was sent to the server. */
    sent: [],
    cut() {
      link.down = true;
      for (const socket of sockets) socket.destroy();
    },
  };
  const proxy = createServer((near) => {
    if (link.down) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    let doomed = false;
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => [near.destroy(), far.destroy(), sockets.delete(socket)]);
    }
    near.on("data", (chunk) => {
      link.sent.push(chunk);
      if (link.deaf && chunk.includes('LISTEN "waymark')) chunk.write("nowhere", chunk.indexOf("waymark"));
      if (link.loseAnswerTo && chunk.includes(link.loseAnswerTo)) [doomed, link.loseAnswerTo] = [true, undefined];
      void held.then(() => far.write(chunk));
      if (link.holdAnswerTo && chunk.includes(link.holdAnswerTo.text))
        [held, link.holdAnswerTo] = [link.holdAnswerTo.until(), undefined];
    });
    far.on("data", (chunk) => (doomed ? near.destroy() : held.then(() => near.write(chunk))));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void [link.cut(), proxy.close()]);
  url.port = String(proxy.address().port);
  link.url = url.href;
  return link;
}
