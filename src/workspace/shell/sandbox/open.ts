import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../../text/errors.ts";
import { headline } from "../../../text/text.ts";
import { Job } from "../job.ts";
import { Bubblewrap } from "./linux/bubblewrap.ts";
import { NoSandbox, type Sandbox, type ShellConfig } from "./sandbox.ts";
import { Seatbelt } from "./seatbelt.ts";

const PROBE_LIMIT_MS = 20_000;

/** This system's sandbox, once it has been seen to block a write; or why there is none. It never rejects. */
export async function openSandbox(config: ShellConfig): Promise<Sandbox | NoSandbox> {
  let sandbox: Sandbox | undefined;
  try {
    sandbox = await start(config);
    await probe(sandbox);
    return sandbox;
  } catch (error) {
    await sandbox?.close();
    return error instanceof NoSandbox ? error : new NoSandbox("failed", `it could not be tried (${messageOf(error)})`);
  }
}

async function start(config: ShellConfig): Promise<Sandbox> {
  if (config.env.WAYMARK_SANDBOX === "off") throw new NoSandbox("off", "WAYMARK_SANDBOX is off");
  if (process.platform === "linux") return Bubblewrap.open(config);
  if (process.platform === "darwin") return new Seatbelt(config);
  const why = process.platform === "win32" ? "on Windows, Waymark needs WSL2" : `${process.platform} has none`;
  throw new NoSandbox("platform", why);
}

/** A command in the sandbox must be able to read a file of ours, and unable to change it. */
async function probe(sandbox: Sandbox): Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "waymark-probe-")));
  const canary = join(folder, "canary");
  try {
    writeFileSync(canary, "intact\n");
    const argv = ["/bin/sh", "-c", 'echo changed 2>/dev/null >"$0"; read -r line <"$0" && echo "$line"', canary];
    const { launch } = await sandbox.enter(argv, {}, { keep: true, readOnly: [folder], hidden: [] });
    const job = new Job(launch);
    await job.wait({ signal: new AbortController().signal, timeoutMs: PROBE_LIMIT_MS });
    const said = job.output.text();
    if (readFileSync(canary, "utf8") !== "intact\n") throw new NoSandbox("failed", "it let a trial write through");
    if (!said.endsWith("intact"))
      throw new NoSandbox("failed", `a trial command failed in it (${headline(said, 200)})`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
