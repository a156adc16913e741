import * as z from "zod";
import { zodTool } from "../engine/calls/define-tool.ts";
import type { Action, ToolContext, ToolResult } from "../engine/ports.ts";
import { LOCAL_SOCKETS, socketsRequest } from "../session/requests.ts";
import { visibleText } from "../text/display.ts";
import { count } from "../text/text.ts";
import type { Shell } from "../workspace/shell/index.ts";
import { type CommandRun, describeRun, type RunOptions, succeeded } from "../workspace/shell/run.ts";
import { whyNotRunnable } from "../workspace/shell/shell.ts";
import { isJobCommand, jobCommand, jobStarted } from "./jobs.ts";
import type { ProjectTool, ProjectToolContext } from "./project-tool.ts";

const DEFAULT_TIMEOUT_S = 120;
const MAX_TIMEOUT_S = 3600;

const args = z.object({
  command: z.string().min(1),
  timeout_s: z.number().positive().optional().describe(`Default ${DEFAULT_TIMEOUT_S}`),
  background: z.boolean().optional().describe("Keep it running, as for a server"),
  outside_sandbox: z
    .boolean()
    .optional()
    .describe("For installs, commits, the network and host services. Asks the user"),
});
type Args = z.output<typeof args>;

export const runCommandTool: ProjectTool = zodTool({
  name: "run_command",
  description:
    "Run a Bash command in the project's root, with no input. The sandbox has no network, .git is read-only, and writes outside the project are not kept.",
  args,
  effect: "command",
  prepare,
});

async function prepare(call: Args, context: ProjectToolContext): Promise<Action | ToolResult> {
  const { project } = context;
  const { shell } = project;
  if (isJobCommand(call.command)) return { run: async () => jobCommand(call.command, shell.jobs) };
  // Where neither has begun, the sandbox's probe and the first snapshot can run side by side.
  project.warm(context.mode === "agent");
  const refusal = await whyRefused(call, shell, context);
  if (refusal) return { ok: false, text: refusal };
  const runIn = (where: RunOptions["where"]) => (): Promise<ToolResult> => run(call, where, shell, context);
  if (context.mode !== "agent") return { run: runIn("plan") };

  const { command } = call;
  const { granted } = context;
  const why = await shell.whyNoSandbox();
  const grant = why || call.outside_sandbox ? undefined : await grantFor(command, shell, granted.prefixes);
  if (grant && grant.lacking.length > 0 && call.outside_sandbox === undefined) return partlyGranted(grant);
  const outside =
    call.outside_sandbox ||
    grant?.lacking.length === 0 ||
    (why && (await shell.whyNotReadOnly(command, granted.secrets)));
  if (!outside) {
    if (granted.sockets !== undefined || !shell.wantingSockets.has(command))
      return { writes: "tree", run: runIn("agent") };
    const allowed = { ...context, granted: { ...granted, sockets: true } };
    return { consent: socketsRequest(command), writes: "tree", run: () => run(call, "agent", shell, allowed) };
  }
  const prefixes = await shell.uncovered(command, context.granted.prefixes);
  const consent =
    prefixes.length > 0 ? { kind: "outside" as const, command, prefixes, ...(why && { why }) } : undefined;
  return { consent, outside: command, writes: "tree", run: runIn("outside") };
}

/** The prefixes of a command that the user has let out of the sandbox by name, and its others. */
interface Grant {
  covered: string[];
  lacking: string[];
}

/** `undefined` where no part is let out by name. As for a check, `*` alone keeps a command in the sandbox. */
async function grantFor(command: string, shell: Shell, prefixes: string[]): Promise<Grant | undefined> {
  const named = prefixes.filter((prefix) => prefix !== "*");
  if (named.length === 0) return undefined;
  const [all, lacking] = await Promise.all([shell.uncovered(command, []), shell.uncovered(command, named)]);
  const covered = all.filter((prefix) => !lacking.includes(prefix));
  return covered.length > 0 ? { covered, lacking: prefixes.includes("*") ? [] : lacking } : undefined;
}

function partlyGranted({ covered, lacking }: Grant): ToolResult {
  return {
    ok: false,
    text: `Not run: \`${covered[0]}\` runs outside the sandbox, and \`${lacking[0]}\` inside it. Send them as separate commands, or set outside_sandbox: true asks the user for the rest, and false keeps it all inside.`,
  };
}

async function whyRefused(
  { command, outside_sandbox }: Args,
  shell: Shell,
  context: ToolContext,
): Promise<string | undefined> {
  const problem = whyNotRunnable(command);
  if (problem) return problem;
  if (outside_sandbox && context.mode !== "agent") {
    return "Not run, and nothing was kept: no command leaves the sandbox in Plan mode. Run it without outside_sandbox, or make it a step and list its prefix under the plan's limits.outside.";
  }
  const barred = await shell.barredBy(
    command,
    context.limits.flatMap((limits) => limits.never_run ?? []),
  );
  return barred && `Not run: the user's limits say never to run \`${barred}\`. Go on without it.`;
}

async function run(call: Args, where: RunOptions["where"], shell: Shell, context: ToolContext): Promise<ToolResult> {
  const timeoutMs = Math.min(call.timeout_s ?? DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S) * 1000;
  const { signal, granted } = context;
  const ran = await shell.run(call.command, {
    where,
    signal,
    timeoutMs,
    background: call.background,
    secrets: granted.secrets,
    sockets: granted.sockets,
  });
  const mayAsk = where === "agent" && granted.sockets === undefined && !granted.prefixes.includes("*");
  const wantsSockets = mayAsk && ran.blocked === LOCAL_SOCKETS;
  if (wantsSockets) shell.wantingSockets.add(call.command);
  const lines = [
    describeRun(ran, timeoutMs) || "(no output)",
    describeDiscarded(ran),
    ran.job && jobStarted(shell.jobs.add(ran.job, call.command)),
    ...advice(ran, where, wantsSockets),
  ];
  return { ok: succeeded(ran), text: lines.filter(Boolean).join("\n"), ...(ran.lingers && { lingers: true }) };
}

function describeDiscarded({ discarded }: CommandRun): string {
  if (!discarded) return "";
  const writes = [...discarded.written, ...discarded.deleted.map((path) => `the deletion of ${path}`)];
  if (discarded.ignored) writes.push(count(discarded.ignored, "ignored file"));
  if (writes.length === 0) return "";
  return `Plan mode: nothing was kept. Discarded: ${visibleText(writes.join(", "))}${discarded.more ? ", and more" : ""}.`;
}

/** What the model can do next. */
function advice(
  { status, output, blocked, hidden }: CommandRun,
  where: RunOptions["where"],
  wantsSockets: boolean,
): string[] {
  const lines: string[] = [];
  if (status.kind === "timeout" && !blocked) {
    lines.push("Give it a larger timeout_s, or set background if it is a server.");
    if (where !== "outside") lines.push("If it was waiting for the network, that will not help: the sandbox has none.");
  }
  if (status.kind === "refused")
    lines.push("Use plain commands that only read, such as ls, cat, grep, find or git log.");
  if (hidden?.length) lines.push("If the command needs one of them, read_file asks the user for it.");
  if (blocked) lines.push(afterBlock(blocked, where, wantsSockets));
  if (blocked === LOCAL_SOCKETS && output.includes("/tsx-")) lines.push("`node --import tsx` needs no socket.");
  return lines;
}

function afterBlock(blocked: string, where: RunOptions["where"], wantsSockets: boolean): string {
  if (where === "plan")
    return `The sandbox blocked ${blocked}, and nothing was kept. If the task needs this, make it a step and list its prefix under the plan's limits.outside.`;
  const next = wantsSockets
    ? "send the very same command again: the user is then asked once to allow them"
    : "retry with outside_sandbox: true";
  return `The sandbox seems to have blocked ${blocked}. If the task needs this, ${next}.`;
}
