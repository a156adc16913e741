import { basename } from "node:path";
import { statOf, textOf } from "./paths.ts";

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
export function missesSecret(output: string): boolean {
  return /env\b|environ|secret|credential|password|\bpem\b|(api|private|_).?(key|token)|_URL\b/i.test(output);
}

/**
 * The variable that a failed command says it lacks, if the sandbox withheld it: one of these, or one that a hidden
 * file such as `.env` sets.
 */
export function blockedVariable(output: string, withheld: string[], hiddenFiles: string[]): string | undefined {
  const complaints = output.split("\n").filter((line) => LACKING.test(line));
  const named = new Set(complaints.flatMap((line) => line.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []));
  if (named.size === 0) return undefined;
  const inFiles = hiddenFiles
    .filter((file) => /\.env/.test(basename(file)))
    .flatMap((file) => textOf(file).match(SET_IN_FILE) ?? []);
  const name = [...withheld, ...inFiles].find((candidate) => named.has(candidate));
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
