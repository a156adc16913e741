import { basename, resolve } from "node:path";
import { withheldVariables } from "./environment.ts";
import { statOf, textOf } from "./paths.ts";
import { type CommandRun, succeeded } from "./run.ts";
import type { ShellConfig } from "./sandbox/sandbox.ts";

const SIGNS: [what: string, sign: RegExp][] = [
  [
    "writing in .git",
    /\.git\b.*(Read-only file system|Device or resource busy|Operation not permitted)|EROFS.*\.git\b/i,
  ],
  ["a write to a protected place", /Read-only file system|\bEROFS\b|Device or resource busy/i],
  [
    "the network",
    /\b(EAI_AGAIN|ENETUNREACH|UnknownHostException)\b|getaddrinfo ENOTFOUND|Network is unreachable|Could(n't| not) resolve (host|proxy)|Temporary failure (in name resolution|resolving)|Name or service not known|failed to lookup address|unable to resolve host|dial (tcp|udp).*lookup/i,
  ],
  ["the socket of the tsx command (`node --import tsx` needs none)", /listen EPERM.*\/tsx-/],
  [
    "a socket",
    /\b(connect|listen) EPERM\b|(socket|connect|\.sock\b).*Operation not permitted|socket\.py.*\n(.*\n){1,3}PermissionError: \[Errno 1\]|connect to the Docker daemon/i,
  ],
  ["becoming another user", /"no new privileges" flag is set|sudo.* must be owned by uid 0/],
];
const LACKING =
  /missing|not (set|found|defined|provided)|must be (set|defined|provided)|required|unset|unbound|KeyError/i;
const SET_IN_FILE = /(?<=^(?:export )?)\w+(?= ?=)/gm;
const DENIED = /Permission denied|\bEACCES\b/;
const REFUSED = /ECONNREFUSED|Connection refused|(Couldn't|Could not|Failed to|Can't) connect to|Connect call failed/i;
const PORT = /(?:\bport[ =:]*|(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1\]?)(?::|\/|', ))(\d{2,5})\b/gi;

/** What the sandbox seems to have done to a command. `secrets` are the project's files that it hid. */
export function interference(
  command: string,
  run: CommandRun,
  secrets: string[],
  config: ShellConfig,
): Pick<CommandRun, "blocked" | "hidden"> {
  const { output } = run;
  const words = command.split(/[\s"'/;&|<>=]+/);
  const named = secrets.filter((path) => words.includes(basename(path)));
  if (succeeded(run))
    return { blocked: hidesFailures(command) ? whatWasBlocked(output, config.root) : undefined, hidden: named };
  // Some versions of git fail at this without a word.
  const stashing = output === "" && /\bgit stash\b/.test(command) ? "writing in .git" : undefined;
  return {
    blocked: whatWasBlocked(output, config.root) ?? blockedVariable(output, secrets, config) ?? stashing,
    hidden: missesSecret(output) ? secrets : named,
  };
}

/** A few words on what the sandbox blocked, where a failed command's output looks like its doing. */
export function whatWasBlocked(output: string, root: string): string | undefined {
  const what = SIGNS.find(([, sign]) => sign.test(output))?.[0];
  if (what) return what;
  // In the sandbox, root has no more right to other users' files than anyone else.
  if (DENIED.test(output) && process.getuid?.() === 0 && statOf(root)?.uid !== 0) return "another user's files";
  return REFUSED.test(output) ? blockedPort(output) : undefined;
}

/** Whether a part may have failed though the whole succeeded, as in `npm install | tail`, and is no search for errors. */
export function hidesFailures(command: string): boolean {
  return /[|;\n]/.test(command) && !/^\s*(cat|grep|rg|sed|head|tail|git (log|show|diff|grep))\s/.test(command);
}

/** Whether a failure might come from a hidden secret file. */
function missesSecret(output: string): boolean {
  return /env\b|environ|secret|credential|password|\bpem\b|(api|private|_).?(key|token)|_URL\b/i.test(output);
}

/** The variable that a failed command says it lacks, if the sandbox withheld it or hid the `.env` that sets it. */
function blockedVariable(output: string, secrets: string[], { root, env }: ShellConfig): string | undefined {
  const complaints = output.split("\n").filter((line) => LACKING.test(line));
  const named = new Set(complaints.flatMap((line) => line.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []));
  if (named.size === 0) return undefined;
  const files = secrets.filter((path) => basename(path).includes(".env"));
  const inFiles = files.flatMap((path) => textOf(resolve(root, path)).match(SET_IN_FILE) ?? []);
  const name = [...withheldVariables(env), ...inFiles].find((candidate) => named.has(candidate));
  return name && `the variable ${name}, which may hold a secret`;
}

function blockedPort(output: string): string | undefined {
  const ports = [...output.matchAll(PORT)].map((match) => Number(match[1]));
  const open = listeningPorts();
  if (!open || ports.length === 0) return "a connection to this machine's ports";
  // Where nothing listens out here either, the command would fail just the same outside.
  const port = ports.find((candidate) => open.has(candidate));
  return port === undefined ? undefined : `the connection to port ${port} of this machine`;
}

/** The TCP ports on which this machine listens; `undefined` where the system does not say. */
function listeningPorts(): Set<number> | undefined {
  const tables = textOf("/proc/net/tcp") + textOf("/proc/net/tcp6");
  if (tables === "") return undefined;
  const listeners = tables.matchAll(/:([0-9A-F]{4}) 0+:0000 0A /g);
  return new Set([...listeners].map((match) => Number.parseInt(match[1] ?? "", 16)));
}
