import { basename, resolve } from "node:path";
import { LOCAL_SOCKETS } from "../../session/requests.ts";
import { withheldVariables } from "./environment.ts";
import { statOf, textOf } from "./paths.ts";
import { type CommandRun, succeeded } from "./run.ts";
import type { ShellConfig } from "./sandbox/sandbox.ts";

/** How the sandbox was for one command. `secrets` are the project's files that it hid. */
type Setting = ShellConfig & { secrets: string[]; lacksSockets: boolean };

const NETWORK = "the network";
const SIGNS: [what: string, sign: RegExp][] = [
  [
    "writing in .git",
    /\.git\b.*(Read-only file system|Device or resource busy|Operation not permitted)|EROFS.*\.git\b/i,
  ],
  ["a write to a protected place", /Read-only file system|\bEROFS\b|Device or resource busy/i],
  [
    NETWORK,
    /\bconnect EPERM (?!127\.)\d+\.|nodename nor servname provided|\b(EAI_AGAIN|ENETUNREACH|UnknownHostException)\b|getaddrinfo ENOTFOUND|Network is unreachable|Could(n't| not) resolve (host|proxy)|Temporary failure (in name resolution|resolving)|Name or service not known|failed to lookup address|unable to resolve host|dial (tcp|udp).*lookup/i,
  ],
  ["becoming another user", /"no new privileges" flag is set|sudo.* must be owned by uid 0/],
];
/** A socket that the system would not open. A JVM does not say why it failed to attach to another, or to itself. */
const NO_SOCKET =
  /\b(connect|listen|bind) EPERM\b|(socket|connect|\bbind\b|\blisten\b|\.sock\b).*Operation not permitted|(socket(server)?\.py|\.(bind|connect)\().*\n(.*\n){0,3}PermissionError: \[Errno 1\]/i;
const NO_ATTACH = /AttachNotSupportedException|Could not self-attach|Could not initialize inline Byte Buddy/;
const HOST_SOCKET =
  /connect to the Docker daemon|\bconnect EACCES\b|\.connect\(.*\n(.*\n)?PermissionError: \[Errno 13\]/i;
const PATH = /(?<![\w.])\/[\w.@+-][\w.@+/-]*/g;
const MAX_PATHS = 50;
/** Seatbelt has one error for whatever it denies. */
const NOT_PERMITTED = /Operation not permitted|\bEPERM\b/i;
/** Commands that only wait, and print nothing, while they retry the network. */
const DOWNLOADS =
  /(^|[\s;&|(])((p?npm|yarn|bun) (install|i|ci|add|update|dlx)|(pip3?|uv pip|gem|bundle|composer|poetry) install|(uv|poetry|cargo) (add|sync|fetch)|go (get|mod download)|git (clone|fetch|pull|push))(\s|$)/;
const LACKING =
  /missing|not (set|found|defined|provided)|must be (set|defined|provided)|required|unset|unbound|KeyError/i;
const SET_IN_FILE = /(?<=^(?:export )?)\w+(?= ?=)/gm;
const DENIED = /Permission denied|\bEACCES\b/;
const REFUSED = /ECONNREFUSED|Connection refused|(Couldn't|Could not|Failed to|Can't) connect to|Connect call failed/i;
const PORT = /(?:\bport[ =:]*|(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1\]?)(?::|\/|', ))(\d{2,5})\b/gi;

/** What the sandbox seems to have done to a command. */
export function interference(
  command: string,
  run: CommandRun,
  setting: Setting,
): Pick<CommandRun, "blocked" | "hidden"> {
  const { output } = run;
  const { secrets } = setting;
  const words = command.split(/[\s"'/;&|<>=]+/);
  const named = secrets.filter((path) => words.includes(basename(path)));
  if (succeeded(run))
    return { blocked: hidesFailures(command) ? whatWasBlocked(output, setting) : undefined, hidden: named };
  return {
    blocked: whatWasBlocked(output, setting) ?? blockedVariable(output, setting) ?? blockedSilently(command, run),
    hidden: missesSecret(output) ? secrets : named,
  };
}

/** A few words on what the sandbox blocked, where a failed command's output looks like its doing. */
export function whatWasBlocked(
  output: string,
  { root, lacksSockets }: Pick<Setting, "root" | "lacksSockets">,
  platform = process.platform,
): string | undefined {
  const what = SIGNS.find(([, sign]) => sign.test(output))?.[0];
  if (what) return what;
  if (NO_SOCKET.test(output)) return lacksSockets ? LOCAL_SOCKETS : "a socket";
  if (lacksSockets && NO_ATTACH.test(output)) return LOCAL_SOCKETS;
  if (HOST_SOCKET.test(output) || namesHostSocket(output)) return "a socket of this machine";
  if (platform === "darwin" && NOT_PERMITTED.test(output)) return "the use of a protected file or service";
  // In the sandbox, root has no more right to other users' files than anyone else.
  if (DENIED.test(output) && process.getuid?.() === 0 && statOf(root)?.uid !== 0) return "another user's files";
  return REFUSED.test(output) ? blockedPort(output) : undefined;
}

/** Some versions of git fail to stash without a word, and package managers retry without one. */
function blockedSilently(command: string, { status, output }: CommandRun): string | undefined {
  if (status.kind === "timeout") return DOWNLOADS.test(command) ? NETWORK : undefined;
  return output === "" && /\bgit stash\b/.test(command) ? "writing in .git" : undefined;
}

/** A socket of the host is refused, or hidden with the host's `/tmp`, and clients word that in many ways. */
function namesHostSocket(output: string): boolean {
  const complaints = output.split("\n").filter((line) => /connect|socket|dial/i.test(line));
  const paths = complaints.flatMap((line) => line.match(PATH) ?? []).slice(0, MAX_PATHS);
  return paths.some((path) => statOf(path)?.isSocket());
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
function blockedVariable(output: string, { root, env, secrets }: Setting): string | undefined {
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
