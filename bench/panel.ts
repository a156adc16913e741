import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { Browser, Page } from "playwright-core";
import { createAgent } from "../src/agent/agent.ts";
import { type ScriptedReply, scriptedModel } from "../src/models/scripted/model.ts";
import { launchBrowser } from "../test/web/browser.ts";
import { inScratch, median, type Row, timed } from "./measure.ts";

const ROUNDS = 5;
const FILES = 50_000;
const LONG_PLAN = 500;
/** A read is three events, so these make a little over 10,000. */
const STEPS = 50;
const READS_PER_STEP = 66;

const checkout = resolve(import.meta.dirname, "..");

type Env = Record<string, string | undefined>;

/** The built panel in headless Chromium: a long session, a long plan, and `@` in a large project. */
export function benchPanel(): Promise<Row[]> {
  return inScratch(async (scratch) => {
    const project = join(scratch, "project");
    const env = { PATH: process.env.PATH, HOME: scratch, WAYMARK_HOME: join(scratch, "state"), WAYMARK_MODEL: "local" };
    const sessions = await createSessions(project, env);
    createFiles(project);
    return withPanel(project, env, async (browser, url) => [
      ...(await longSession(browser, `${url}#/sessions/${sessions.long}`, sessions.events)),
      ...(await longPlan(browser, `${url}#/sessions/${sessions.planned}`)),
      ...(await mentions(browser, url)),
    ]);
  });
}

async function longSession(browser: Browser, url: string, events: number): Promise<Row[]> {
  const name = `${events.toLocaleString("en-US")} events`;
  const { page, ms } = await open(browser, url, ".entries .line");
  // 150 px a frame, upwards, so that earlier entries are drawn on the way.
  const frames = await page.evaluate<number[]>(`(async () => {
    const times = [];
    for (let frame = 0; frame <= 600; frame++) {
      times.push(await new Promise(requestAnimationFrame));
      document.querySelector("[role=log]").scrollBy(0, -150);
    }
    return times.slice(1).map((time, index) => time - times[index]).sort((a, b) => a - b);
  })()`);
  await page.close();
  return [
    { measure: `open a session of ${name} from the list`, value: await openFromList(browser, url), unit: "ms" },
    { measure: "load the page at that session, with an empty cache", value: ms, unit: "ms" },
    { measure: "frame while scrolling it, median", value: median(frames), unit: "ms" },
    { measure: "frame while scrolling it, 99th percentile", value: frames.at(-6) ?? Number.NaN, unit: "ms" },
  ];
}

async function longPlan(browser: Browser, url: string): Promise<Row[]> {
  const { page, ms } = await open(browser, url, ".step");
  await page.locator(".step-title").first().click();
  const keys: number[] = [];
  for (const key of "reworded") keys.push(await timed(() => page.keyboard.press(key).then(() => painted(page))));
  await page.close();
  return [
    { measure: `open a plan of ${LONG_PLAN} steps`, value: ms, unit: "ms" },
    { measure: "key to paint while rewording one of them", value: median(keys), unit: "ms" },
  ];
}

async function mentions(browser: Browser, url: string): Promise<Row[]> {
  const page = await browser.newPage();
  await page.goto(url);
  const times: number[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const name = `file${12_345 + round * 6789}`;
    const find = async (): Promise<void> => {
      await page.locator("#message").fill(`@${name}`);
      await shown(page, `[role=option][title*="${name}"]`);
    };
    times.push(await timed(find));
  }
  const [first = Number.NaN, ...later] = times;
  const name = `${FILES.toLocaleString("en-US")} files`;
  return [
    { measure: `first @ search in ${name}`, value: first, unit: "ms" },
    { measure: `later @ searches in ${name}`, value: median(later), unit: "ms" },
  ];
}

/** The median time from asking for the address to the paint of `selector`, each time with an empty cache. */
async function open(browser: Browser, url: string, selector: string): Promise<{ page: Page; ms: number }> {
  const times: number[] = [];
  for (;;) {
    const page = await browser.newPage();
    await page.goto(url, { waitUntil: "commit" });
    times.push(await shown(page, selector));
    if (times.length === ROUNDS) return { page, ms: median(times) };
    await page.close();
  }
}

/** The median time from a click on the session, in a panel that has just been loaded, to the paint of its last entries. */
async function openFromList(browser: Browser, url: string): Promise<number> {
  const [home = "", session] = url.split("#");
  const link = `a[href="#${session}"]`;
  const times: number[] = [];
  while (times.length < ROUNDS) {
    const page = await browser.newPage();
    await page.goto(home);
    await shown(page, link);
    const clicked = await page.evaluate<number>(
      `[performance.now(), document.querySelector(${JSON.stringify(link)}).click()][0]`,
    );
    times.push((await shown(page, ".entries .line")) - clicked);
    await page.close();
  }
  return median(times);
}

/** Gives the page's age once the element has been painted. */
async function shown(page: Page, selector: string): Promise<number> {
  await page.evaluate(`(async () => {
    while (!document.querySelector(${JSON.stringify(selector)})) await new Promise(requestAnimationFrame);
  })()`);
  return painted(page);
}

function painted(page: Page): Promise<number> {
  return page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))");
}

async function withPanel<T>(cwd: string, env: Env, work: (browser: Browser, url: string) => Promise<T>): Promise<T> {
  const build = join(checkout, ".builds", `panel-${process.pid}`);
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts", join(build, "dist")], { cwd: checkout });
  const browser = await launchBrowser();
  const server = spawn(process.execPath, [join(build, "dist/waymark.cjs"), "web", "--port", "0"], { cwd, env });
  const ended = once(server, "close");
  try {
    for await (const url of createInterface(server.stdout)) return await work(browser, url);
    throw new Error(`The server did not start: ${await text(server.stderr)}`);
  } finally {
    await browser.close();
    server.kill();
    await ended;
    fs.rmSync(build, { recursive: true, force: true });
  }
}

/** The events come from the real engine, with a scripted model. */
async function createSessions(project: string, env: Env): Promise<{ long: string; events: number; planned: string }> {
  fs.mkdirSync(project);
  fs.writeFileSync(join(project, "notes.txt"), "A line of notes.\n".repeat(READS_PER_STEP + 10));
  let moves = 0;
  const model = scriptedModel(() => reply(moves++ % (READS_PER_STEP + 1)));
  const agent = createAgent({ model, project, env, maxMoves: 10_000 });
  try {
    const { session: long } = await agent.importPlan(planOf(STEPS));
    const { outcome, reason } = await long.apply({ revision: 1 }).result;
    if (outcome !== "completed") throw new Error(`The long session did not complete: ${reason}`);
    let events = 0;
    for await (const _ of long.events({ follow: false })) events++;
    return { long: long.id, events, planned: (await agent.importPlan(planOf(LONG_PLAN))).session.id };
  } finally {
    await agent.close();
  }
}

function reply(move: number): ScriptedReply {
  const ahead = { progress: `Reading part ${move}`, next_moves: ["read on", "finish"] };
  if (move === READS_PER_STEP)
    return { calls: [{ name: "finish", arguments: { ...ahead, outcome: "completed", summary: "All **read**." } }] };
  return {
    text: move % 10 === 0 ? `Part **${move}** matters:\n\n\`\`\`js\nconst part = read(${move});\n\`\`\`` : undefined,
    calls: [{ name: "read_file", arguments: { ...ahead, path: "notes.txt", offset: move + 1, limit: 10 } }],
  };
}

function planOf(steps: number): string {
  return Array.from({ length: steps }, (_, index) => `${index + 1}. Port module ${index}\n   Keep its tests.`).join(
    "\n",
  );
}

function createFiles(project: string): void {
  for (let file = 0; file < FILES; file++) {
    const folder = join(project, `folder${Math.floor(file / 100)}`);
    if (file % 100 === 0) fs.mkdirSync(folder);
    fs.writeFileSync(join(folder, `file${file}.ts`), "");
  }
}
