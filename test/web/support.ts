import axe from "axe-core";
import { expect, onTestFinished } from "vitest";
import { GREET, greetingProject, NOTE, publish, SIGN, TASK } from "../support/greeting.ts";
import { launchBrowser } from "./browser.ts";

// A browser, a server and a sandbox together are slow on a busy machine.
const PATIENCE_MS = 30_000;

let browser: ReturnType<typeof launchBrowser> | undefined;

export async function closeBrowser() {
  await (await browser)?.close();
  browser = undefined;
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 25 });

/** Starts `waymark web` on a machine of test/support/cli.ts. `api` calls a route with the token. */
export async function startServer(user, flags = ["--port", "0"]) {
  const process = user.start(["web", ...flags]);
  const [url] = await process.prints(/^http:\S+(?=\n)/);
  const { origin, port, searchParams } = new URL(url);
  const token = searchParams.get("token");
  const api = (path, { json, headers, ...options } = {}) =>
    fetch(`${origin}/api${path}`, {
      ...(json && { method: "POST", body: JSON.stringify(json) }),
      ...options,
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
  return { process, url, origin, port, token, api };
}

/** A new browser profile at this address. The test fails on a script error, a policy report or a request to elsewhere. */
export async function visit(url, options = {}) {
  browser ??= launchBrowser();
  const settings = { viewport: { width: 1200, height: 900 }, locale: "en-US", reducedMotion: "reduce", ...options };
  const context = await (await browser).newContext(settings);
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (line) => isFault(line) && faults.push(line.text()));
  context.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults.join("\n")).toBe("");
  });
  return openTab(context, url);
}

/** Refused and broken requests are logged as errors too, and some tests cause them. */
function isFault(line) {
  return line.type() === "error" && !line.text().startsWith("Failed to load resource");
}

export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  const plan = page.getByRole("region", { name: "Plan", exact: true });
  const box = page.locator("#message");
  const button = (name, within = page) => within.getByRole("button", { name, exact: typeof name === "string" });
  const item = (name) => page.getByRole("menuitem", { name }).or(page.getByRole("menuitemradio", { name }));
  const choose = async (menu, name, within = page) => {
    await button(menu, within).click();
    await item(name).click();
  };
  const row = (title) => plan.locator(".step").filter({ has: button(title) });
  return {
    page,
    plan,
    box,
    log: page.getByRole("log"),
    alert: page.getByRole("alert"),
    dialog: page.getByRole("dialog"),
    button,
    item,
    choose,
    row,
    titles: () => plan.locator(".step-title").allTextContents(),
    mode: () => page.locator(".mode-picker").innerText(),
    /** Waits for the plan's progress and status. */
    shows: (progress, status) => plan.locator(".plan-progress").getByText(`${progress}${status}`).waitFor(),
    idle: () => page.locator(".stop").waitFor({ state: "detached" }),
    implement: (where = "In this session") => choose("Implement", where),
    onStep: (title, action) => choose("More step actions", action, row(title)),
    async say(text) {
      await box.fill(text);
      await box.press("Enter");
      await eventually(() => box.inputValue()).toBe("");
    },
    /** Moves the focus to this element with Tab alone. */
    async tabTo(target, key = "Tab") {
      const element = await target.elementHandle();
      for (let presses = 0; presses < 80; presses++) {
        if (await element.evaluate((node) => node === document.activeElement)) return;
        await page.keyboard.press(key);
      }
      throw new Error(`${key} never reaches ${target}`);
    },
    hasFocus: (target) => eventually(() => target.evaluate((node) => node === document.activeElement)).toBe(true),
    async isAccessible() {
      await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const found = serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      if (found.length > 0) throw new Error(found.join("\n"));
    },
  };
}

/** The panel on the greeting project, with a model that follows this script. */
export async function openPanel(script, { files, flags = [], env = {}, ...browserOptions } = {}) {
  const project = await greetingProject(script, files);
  Object.assign(project.env, env);
  const server = await startServer(project, ["--port", "0", ...flags]);
  const tab = await visit(server.url, browserOptions);
  const sessionPath = () => `/sessions/${tab.page.url().split("/").at(-1)}`;
  /** Sends a command behind the page's back. */
  const send = async (json) => expect((await server.api(`${sessionPath()}/commands`, { json })).status).toBe(200);
  return { ...tab, project, model: project.model, server, send };
}

/** The same, once the model has published a plan. The script goes on from there. */
export async function openPlan(script = [], { steps = [GREET, NOTE, SIGN], more = {}, ...options } = {}) {
  const panel = await openPanel([publish(steps, more), ...script], options);
  await panel.say(TASK);
  await panel.page.locator(".plan").waitFor();
  await panel.idle();
  return panel;
}
