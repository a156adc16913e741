import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { sql } from "../../test/support/faults.ts";
import { folder } from "../../test/support/folders.ts";
import { postgresForFile, query } from "../../test/support/postgres.ts";
import { summarize } from "../session/summary.ts";
import { emptyView } from "../session/view.ts";
import { openStore } from "./index.ts";
import { openPostgresStore } from "./postgres/index.ts";

const postgres = postgresForFile();

const STORES = [
  {
    name: "SQLite",
    newPlace: folder,
    connect: (place, key) => openStore(`${place}/waymark.db`, key, Date.now),
    inChild: `(await import("${import.meta.dirname}/index.ts")).openStore(process.argv[1] + "/waymark.db", "", Date.now)`,
    moveToOtherHost: (place) => sql(place, `UPDATE leases SET process = '{"host":"other","pid":1}'`),
  },
  {
    name: "Postgres",
    newPlace: postgres.store,
    connect: openPostgresStore,
    inChild: `(await import("${import.meta.dirname}/postgres/index.ts")).openPostgresStore(process.argv[1], "")`,
    moveToOtherHost: (place) => query(place, `UPDATE $own.leases SET process = '{"host":"other","pid":1}'`),
  },
];

const ODD = "nul \0, ' \" \\ $1 $own {a,b} 😀 and \ud800";
const titled = (seq, title) => ({ type: "title", title, seq, at: 0 });
const listed = (id, updated, more = {}) => ({ ...summarize(id, emptyView, updated), ...more });
const ids = (summaries) => summaries.map(({ id }) => id);
const texts = (rules) => rules.map(({ text }) => text);

describe.each(STORES)("$name", ({ newPlace, connect, inChild, moveToOtherHost }) => {
  function open(place = newPlace(), key = "mine") {
    const store = connect(place, key);
    onTestFinished(() => store.close());
    return store;
  }

  test("of appends that expect the same place, from any connection, one is stored, and whole", async () => {
    const place = newPlace();
    const [first, second] = [open(place), open(place)];
    await first.create(listed("s", 1));
    expect(await first.append("s", 0, [titled(1, ODD)], { summary: listed("s", 2, { title: ODD }) })).toBe(true);
    const late = { summary: listed("s", 3) };
    expect(await second.append("s", 0, [titled(1, ODD)], late)).toBe(false);
    expect(await second.append("s", 5, [titled(6, "early")], late)).toBe(false);
    expect(await second.read("s", 0)).toEqual([titled(1, ODD)]);
    expect(await second.sessions({ waiting: false })).toEqual([listed("s", 2, { title: ODD })]);

    const batches = Array.from({ length: 8 }, (_, n) => [titled(2, `${n}`), titled(3, `${n}`)]);
    const stored = await Promise.all(batches.map((batch, n) => (n % 2 ? first : second).append("s", 1, batch)));
    expect([await first.read("s", 1)]).toEqual(batches.filter((_, n) => stored[n]));
  });

  test("a log is read in pages of bounded size, and a large event is a page by itself", async () => {
    const store = open();
    await store.create(listed("s", 1));
    const sizes = [...Array(300).fill(1), 300_000, 70_000, 70_000];
    const events = sizes.map((size, index) => titled(index + 1, "x".repeat(size)));
    await store.append("s", 0, events);
    const pages = [];
    for (let page = await store.read("s", 0); page.length > 0; page = await store.read("s", page.at(-1).seq))
      pages.push(page);
    expect(pages.map(({ length }) => length)).toEqual([256, 44, 1, 1, 1]);
    expect(pages.flat()).toEqual(events);
  });

  test("sessions are listed latest first, by prefix, by waiting and in pages, and go with their events", async () => {
    const store = open();
    const all = [listed("ab", 5), listed("c", 3, { waiting: true }), listed("ad", 3), listed("e", 3), listed("f", 1)];
    for (const summary of all) await store.create(summary);
    await store.append("f", 0, [titled(1, "F")], { summary: listed("f", 2, { waiting: true }) });

    expect(ids(await store.sessions())).toEqual(["ab", "e", "ad", "c", "f"]);
    expect(ids(await store.sessions({ prefix: "a" }))).toEqual(["ab", "ad"]);
    for (const prefix of ["%", "_", "a\0", ODD]) expect(await store.sessions({ prefix })).toEqual([]);
    expect(ids(await store.sessions({ waiting: true }))).toEqual(["c", "f"]);
    expect(ids(await store.sessions({ waiting: true, after: all[1] }))).toEqual(["f"]);
    expect(ids(await store.sessions({ limit: 2 }))).toEqual(["ab", "e"]);
    expect(ids(await store.sessions({ limit: 2, after: all[3] }))).toEqual(["ad", "c"]);
    for (const id of ["e", "f"]) await store.delete(id);
    await store.compact();
    expect(ids(await store.sessions({ after: all[3] }))).toEqual(["ad", "c"]);
    expect(await store.read("f", 0)).toEqual([]);
    await expect(store.append("f", 1, [titled(2, "G")])).rejects.toThrow(/deleted/);
  });

  test("another key can neither see nor change sessions, rules, grants or values", async () => {
    const mine = open();
    const theirs = mine.withKey("theirs");
    await mine.create(listed("s", 1));
    await mine.append("s", 0, [titled(1, "Secret")]);
    const rule = await mine.rules.add("Secret", "src/*");
    await mine.grants.add(["npm"]);
    await mine.set("name", "value");

    await theirs.delete("s");
    await expect(theirs.create(listed("s", 1))).rejects.toThrow();
    await expect(theirs.append("s", 1, [titled(2, "Theirs")])).rejects.toMatchObject({ code: "not_found" });
    const { rules } = theirs;
    const seen = [theirs.sessions(), theirs.sessions({ prefix: "s" }), theirs.read("s", 0), theirs.grants.all()];
    seen.push(rules.all(), rules.about(["src/*"]), rules.aboutGlobs(), rules.search("secret", 9));
    expect((await Promise.all(seen)).flat()).toEqual([]);
    expect([await rules.remove(rule.id), await rules.version(), await theirs.get("name")]).toEqual([
      false,
      "",
      undefined,
    ]);
    expect(await rules.overview(9)).toEqual({ general: [], generalCount: 0, subjects: [], subjectCount: 0 });
    expect([await mine.read("s", 0), await mine.rules.all()]).toEqual([[titled(1, "Secret")], [rule]]);
  });

  test("rules are stored once, and found by subject, glob and words", async () => {
    const { rules } = open();
    const long = Array.from({ length: 1900 }, (_, n) => String.fromCharCode(0x4e00 + ((n * 7919) % 20_000))).join("");
    const first = await rules.add(" Be brief ");
    const versions = [await rules.version()];
    const auth = await rules.add("Log NOTHING", "Src/Auth");
    expect(await rules.add("Log NOTHING", "./src/auth/")).toEqual(auth);
    await rules.add("Use tabs", "*.go");
    await rules.add(long, long);
    const odd = await rules.add(ODD);
    versions.push(await rules.version());

    expect([first, odd.text]).toEqual([{ id: first.id, text: "Be brief" }, ODD.replace("\0", "").toWellFormed()]);
    expect(texts(await rules.about(["src/auth/**", long, ODD]))).toEqual(["Log NOTHING", long]);
    expect(await rules.about([""])).toEqual([first, odd]);
    expect(texts(await rules.aboutGlobs())).toEqual(["Use tabs"]);
    for (const words of ["nothing", "auth", "in src/auth/x.ts"]) expect(await rules.search(words, 5)).toEqual([auth]);
    expect([await rules.search("%", 5), await rules.search(" ", 1)]).toEqual([[], [odd]]);
    expect(await rules.overview(2)).toEqual({
      general: [first, odd],
      generalCount: 2,
      subjects: ["*.go", long],
      subjectCount: 3,
    });
    const removed = [];
    for (const id of [auth.id, auth.id, "x", "9".repeat(30)]) removed.push(await rules.remove(id));
    expect(removed).toEqual([true, false, false, false]);
    expect(new Set([...versions, await rules.version()]).size).toBe(3);
  });

  test("values are replaced, and grants add up", async () => {
    const store = open();
    await store.set("a name ".repeat(1000), "one");
    await store.set("a name ".repeat(1000), "two 😀");
    await store.grants.add(["npm test", ODD]);
    await store.grants.add(["make", "npm test"]);
    expect([await store.get("a name ".repeat(1000)), await store.grants.all()]).toEqual([
      "two 😀",
      ["npm test", ODD, "make"],
    ]);
  });

  test("an expired lease can be renewed until it is taken, and then its holder can append nothing", async () => {
    const place = newPlace();
    const store = open(place);
    await store.create(listed("s", 1));
    const name = "session s";
    const taken = await Promise.all(["one", "two", "three"].map((holder) => store.lease(name, holder, 60_000)));
    const [holder, ...others] = ["one", "two", "three"].filter((_, n) => taken[n]);
    expect([others, await store.holder(name)]).toEqual([[], holder]);
    expect(await store.append("s", 0, [titled(1, "A")], { holder })).toBe(true);

    await store.renew(name, holder, -1);
    if (process.platform === "linux")
      expect([await store.lease(name, "new", 60_000), await store.stalledHolder(name)]).toEqual([false, process.pid]);
    await moveToOtherHost(place);
    expect([await store.holder(name), await store.renew(name, holder, -1)]).toEqual([undefined, true]);
    expect([await store.lease(name, "new", 60_000), await store.renew(name, holder, 60_000)]).toEqual([true, false]);
    await expect(store.append("s", 1, [titled(2, "B")], { holder })).rejects.toThrow(/taken over/);
    await store.release(name, holder);
    expect([await store.holder(name), await store.read("s", 1)]).toEqual(["new", []]);
    await store.release(name, "new");
    expect(await store.holder(name)).toBeUndefined();
  });

  test("a lease is free at once when its process dies", async () => {
    const place = newPlace();
    const store = open(place);
    const script = `await ${inChild}.lease("l", "child", 600_000); console.log("held"); setInterval(() => {}, 1000);`;
    const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, place]);
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child.stdout, "data");

    expect(await store.lease("l", "parent", 100)).toBe(false);
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(await store.lease("l", "parent", 100)).toBe(true);
  });

  test("a closed store says so", async () => {
    const store = open();
    await store.checkIntegrity();
    await store.close();
    await expect(store.sessions()).rejects.toThrow("This agent has been closed.");
  });
});
