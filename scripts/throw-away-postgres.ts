// A Postgres server in a temporary folder, for the tests, the benchmark and the CRM example.

import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./free-port.ts";

/** Where Debian and Homebrew keep each version's programs, off the `PATH`. */
const INSTALL_FOLDERS = ["/usr/lib/postgresql", "/opt/homebrew/opt", "/usr/local/opt"];

export interface ThrowAwayPostgres {
  /** On loopback, with a random password. */
  url: string;
  /** Stops it and keeps its data. After a `crash` it recovers from its write-ahead log. */
  stop(how?: "crash"): Promise<void>;
  start(): Promise<void>;
  /** Stops it and deletes its data. */
  remove(): Promise<void>;
}

/** `settings` are those of `postgresql.conf`. */
export async function throwAwayPostgres(settings: Record<string, string | number> = {}): Promise<ThrowAwayPostgres> {
  const programs = programsFolder();
  const folder = fs.mkdtempSync(join(tmpdir(), "waymark-postgres-"));
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  const password = randomBytes(12).toString("hex");
  fs.writeFileSync(passwordFile, password);
  const owner = ownerIfRoot();
  if (owner) fs.chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { LC_ALL: "C" } };
  const port = await freePort();
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
  let server: ChildProcess | undefined;

  async function start(): Promise<void> {
    const flags = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    server = spawn(join(programs, "postgres"), ["-D", data, ...flags], {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
    });
    await acceptsConnections(server);
  }
  async function stop(how?: "crash"): Promise<void> {
    if (server?.kill(how ? "SIGQUIT" : "SIGINT")) await once(server, "exit");
  }
  function discard(): void {
    server?.kill("SIGQUIT");
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    process.off("exit", discard);
  }

  process.on("exit", discard);
  const flags = ["-U", "waymark", "-A", "scram-sha-256", `--pwfile=${passwordFile}`, "-E", "UTF8", "--no-sync"];
  await promisify(execFile)(join(programs, "initdb"), ["-D", data, ...flags], options);
  await start();
  const url = `postgres://waymark:${password}@127.0.0.1:${port}/postgres`;
  return { url, start, stop, remove: () => stop("crash").then(discard) };
}

function programsFolder(): string {
  const versions = INSTALL_FOLDERS.filter((folder) => fs.existsSync(folder)).flatMap((folder) =>
    fs
      .readdirSync(folder)
      .map((name) => join(folder, name, "bin"))
      .sort()
      .reverse(),
  );
  const found = [...(process.env.PATH ?? "").split(delimiter), ...versions].find((folder) =>
    ["initdb", "postgres"].every((program) => fs.existsSync(join(folder, program))),
  );
  if (found) return found;
  throw new Error("Postgres is not installed. Run `apt-get install postgresql`, or `brew install postgresql@17`.");
}

/** Postgres refuses to run as root. */
function ownerIfRoot(): { uid: number; gid: number } | undefined {
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
}

function acceptsConnections(server: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = "";
    const read = (chunk: Buffer): void => {
      log += chunk;
      if (!log.includes("ready to accept connections")) return;
      server.stderr?.off("data", read).resume();
      resolve();
    };
    server.stderr?.on("data", read);
    server.on("error", reject).on("exit", () => reject(new Error(`Postgres did not start:\n${log}`)));
  });
}
