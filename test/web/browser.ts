import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The shell is the same browser without its own interface, which would be built anew for each test. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** The Chromium that is installed on this machine. Playwright's own download is never used. */
export function launchBrowser(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
    .concat(ON_MACOS)
    .find(existsSync);
  if (!executablePath) throw new Error(`The panel is tested in Chromium, and none of ${NAMES.join(", ")} is on PATH.`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
