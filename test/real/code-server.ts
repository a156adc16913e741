import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { inject, onTestFinished } from "vitest";
import { launch } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { checkout } from "../support/installed.ts";
import { launchBrowser } from "../web/browser.ts";
import { eventually } from "../web/support.ts";
import { CACHE } from "./weights.ts";

// VS Code as conda-forge's code-server, with the packed extension installed, in Chromium.

const VERSION = "4.114.0";
const PREFIX = join(CACHE, `code-server-${VERSION}`);
// Its own wrapper would take the Node on PATH, which may be too old.
const NODE = join(PREFIX, "bin/node");
const ENTRY = join(PREFIX, "share/code-server/out/node/entry.js");
const run = promisify(execFile);

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "extensions.autoCheckUpdates": false,
  "telemetry.telemetryLevel": "off",
};

/** Whether the editor is there, or could be fetched into the user's cache folder. */
export async function hasEditor() {
  const install = ["create", "--yes", "--quiet", "--prefix", PREFIX, "-c", "conda-forge", `code-server=${VERSION}`];
  if (!fs.existsSync(ENTRY)) await run("micromamba", install, { timeout: 240_000 }).catch(() => {});
  return fs.existsSync(ENTRY);
}

/** Starts the editor on a machine of test/support/cli.ts, and gives its window, which has nothing open yet. */
export async function startEditor(user) {
  const home = folder({ "data/User/settings.json": JSON.stringify(SETTINGS) });
  const proxy = await refusingProxy();
  const proxies = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url };
  const options = { cwd: home, env: { ...user.env, ...proxies, EXTENSIONS_GALLERY: "{}" } };
  const own = [ENTRY, "--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];

  const vsix = join(home, "waymark.vsix");
  await run(process.execPath, ["--import", "tsx", "scripts/build-vsix.ts", inject("dist"), vsix], { cwd: checkout });
  await run(NODE, [...own, "--install-extension", vsix], options);

  const quiet = ["--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const editor = launch(NODE, [...own, ...quiet, "--bind-addr", "127.0.0.1:0"], { ...options, detached: true });
  // The editor starts processes of its own, which are all in its group.
  onTestFinished(() => void process.kill(-editor.child.pid, "SIGKILL"));
  const [[origin], browser] = await Promise.all([editor.prints(/http:\/\/127\.0\.0\.1:\d+(?=\/)/), launchBrowser()]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({
    viewport: { width: 1366, height: 768 },
    locale: "en-US",
    reducedMotion: "reduce",
    proxy: { server: proxy.url, bypass: "127.0.0.1" },
  });
  page.setDefaultTimeout(45_000);

  /** The ids of the processes in which this editor's extension runs Waymark. */
  async function servers() {
    const { stdout } = await run("ps", ["-e", "-ww", "-o", "pid=,args="]);
    const own = stdout.split("\n").filter((line) => line.includes(home) && line.includes("waymark.cjs web"));
    return own.map((line) => Number.parseInt(line, 10));
  }
  /** Opens the window on a folder, or on none, and waits for the extension's icon. */
  async function open(path) {
    await page.goto(`${origin}/?${new URLSearchParams(path ? { folder: path } : { ew: "true" })}`);
    await page.getByRole("tab", { name: "Waymark" }).waitFor();
  }
  return { ...controlsOf(page), open, origin, servers, refused: proxy.asked };
}

function controlsOf(page) {
  const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const input = page.locator(".quick-input-box input");
  /** Chooses the entry that has this label, in a list that is open. */
  async function pick(typed, label = typed) {
    const entries = page.locator(".quick-input-list .label-name");
    await input.fill(typed);
    await eventually(() => entries.first().textContent()).toBe(label);
    await input.press("Enter");
  }
  async function palette() {
    await page.locator(".command-center-center").click();
    await input.waitFor();
  }
  return {
    page,
    panel,
    pick,
    button: (name, within = panel) => within.getByRole("button", { name, exact: typeof name === "string" }),
    status: page.locator('[id="waymark.waymark.progress"]'),
    command: (name) => palette().then(() => pick(`>${name}`, name)),
    /** The lines that one of the editor's text views shows. */
    async linesOf(view) {
      const lines = await page.locator(`${view} .view-lines:not(.line-delete) > .view-line`).allTextContents();
      return lines.map((line) => line.replaceAll("\u00a0", " "));
    },
    async openFile(name) {
      await palette();
      await pick(name);
      await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    },
  };
}

/** Stands for every address beyond loopback. It lets nothing through, and lists what was asked of it. */
async function refusingProxy() {
  const asked = [];
  const refuse = (request) => {
    asked.push(request.url);
    request.socket.destroy();
  };
  const server = createServer(refuse).on("connect", refuse).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}
