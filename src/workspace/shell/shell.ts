import { relative, resolve } from "node:path";
import type { CheckRun, Commands, ThrowAwayOptions } from "../../engine/ports.ts";
import { isSecret } from "../files/access/secrets.ts";
import { BackgroundJobs } from "./background.ts";
import { Launcher } from "./launcher.ts";
import { existing, isWithin } from "./paths.ts";
import { type CommandRun, describeRun, type RunOptions, succeeded } from "./run.ts";
import { Bubblewrap } from "./sandbox/linux/bubblewrap.ts";
import { privatePlaces } from "./sandbox/places.ts";
import { NoSandbox, type OverlayHooks, type ShellConfig } from "./sandbox/sandbox.ts";

const CHECK_LIMIT_MS = 30 * 60_000;
/** Linux takes no argument of more than 128 KiB. */
const MAX_COMMAND_BYTES = 120_000;

/** The parser is heavy, and most commands never need it. */
const syntax = (): Promise<typeof import("./syntax/index.ts")> => import("./syntax/index.ts");

/** Why no system could start this command; `undefined` where it can be tried. */
export function whyNotRunnable(command: string): string | undefined {
  if (command.includes("\0")) return "A command cannot hold a NUL character.";
  if (Buffer.byteLength(command) <= MAX_COMMAND_BYTES) return undefined;
  return "The command is longer than 120,000 bytes. Put it in a file, and run that.";
}

function checkRunOf(run: CommandRun, timeoutMs: number): CheckRun {
  const passed = succeeded(run);
  return { passed, output: describeRun(run, timeoutMs), ...(!passed && run.blocked && { blocked: run.blocked }) };
}

/** The commands of one run. */
export class Shell implements Commands {
  readonly jobs = new BackgroundJobs();
  /** The model's commands that failed for want of local sockets. Sending one again asks the user for them. */
  readonly wantingSockets = new Set<string>();
  readonly #launcher: Launcher;
  #secrets: string[] = [];
  #canOverlay: Promise<boolean> | undefined;

  constructor(
    private readonly config: ShellConfig,
    private readonly guard?: () => Promise<void>,
  ) {
    this.#launcher = new Launcher(config);
  }

  /** Starts and probes the sandbox in the background. */
  warm(): void {
    void this.#launcher.sandbox();
  }

  async whyNoSandbox(): Promise<string | undefined> {
    const sandbox = await this.#launcher.sandbox();
    if (!(sandbox instanceof NoSandbox)) return undefined;
    return `Commands have no sandbox: ${sandbox.message}. \`waymark doctor\` says how to get one.`;
  }

  /** Why a copy of the project cannot take the project's place for its commands; `undefined` where it can. */
  async whyNoCopies(): Promise<string | undefined> {
    const sandbox = await this.#launcher.sandbox();
    if (sandbox instanceof NoSandbox) return `Copies of the project need the sandbox, and ${sandbox.message}.`;
    if (!(sandbox instanceof Bubblewrap)) return "Only on Linux can a copy be put at the project's own path.";
    this.#canOverlay ??= sandbox.canOverlay(this.config.root);
    if (await this.#canOverlay) return undefined;
    return "Copies of the project need overlay mounts, which this system does not allow on the project's folder.";
  }

  async uncovered(command: string, prefixes: string[]): Promise<string[]> {
    return prefixes.includes("*") ? [] : (await syntax()).uncovered(command, prefixes, this.config.root);
  }

  async barredBy(command: string, prefixes: string[]): Promise<string | undefined> {
    return prefixes.length === 0 ? undefined : (await syntax()).barredBy(command, prefixes);
  }

  /** What keeps the parser from proving that the command only reads; `undefined` where it is proved. */
  async whyNotReadOnly(command: string, secrets: string[]): Promise<string | undefined> {
    return (await syntax()).whyNotReadOnly(command, (word) => this.#isPrivate(word, secrets));
  }

  async check(
    command: string,
    options: { outside: boolean; signal: AbortSignal; secrets?: string[]; sockets?: boolean },
  ): Promise<CheckRun> {
    const problem = whyNotRunnable(command);
    if (problem) return { passed: false, output: problem };
    const where = options.outside ? "outside" : "agent";
    const run = await this.run(command, { ...options, where, timeoutMs: CHECK_LIMIT_MS });
    return checkRunOf(run, CHECK_LIMIT_MS);
  }

  /** Runs a check on a throw-away overlay of the project. It yields the processor to the run's own commands. */
  async checkOnOverlay(command: string, options: ThrowAwayOptions, overlay: OverlayHooks): Promise<CheckRun> {
    const problem = whyNotRunnable(command);
    if (problem) return { passed: false, output: problem };
    const launcher = options.shareSandbox ? this.#launcher : this.#launcher.separate();
    const wait = {
      signal: options.signal,
      timeoutMs: Math.min(options.timeoutMs, CHECK_LIMIT_MS),
      yields: !options.shareSandbox,
    };
    try {
      const sandbox = await launcher.sandboxFor(true);
      if (sandbox instanceof NoSandbox) throw new Error(`A check could not be run again: ${sandbox.message}.`);
      return checkRunOf(await launcher.inside(sandbox, command, false, options, wait, overlay), wait.timeoutMs);
    } finally {
      if (launcher !== this.#launcher) await launcher.close();
    }
  }

  async run(command: string, options: RunOptions): Promise<CommandRun> {
    await this.guard?.();
    this.#secrets = options.secrets ?? this.#secrets;
    if (options.where === "outside") return this.#launcher.outside(command, options);
    const keep = options.where === "agent";
    const sandbox = await this.#launcher.sandboxFor(keep);
    const granted = { secrets: this.#secrets, sockets: keep && options.sockets };
    if (!(sandbox instanceof NoSandbox)) return this.#launcher.inside(sandbox, command, keep, granted, options);
    const obstacle = await this.whyNotReadOnly(command, this.#secrets);
    if (obstacle) return { status: { kind: "refused", obstacle }, output: "" };
    return this.#launcher.bare((await syntax()).READ_ONLY_GIT + command, options);
  }

  news(): string[] {
    return this.jobs.news();
  }

  /** Ends every process of the run. */
  close(): Promise<void> {
    return this.#launcher.close();
  }

  /** Whether a word, taken as a path, names what a sandbox would have hidden. */
  #isPrivate(word: string, granted: string[]): boolean {
    const { root, home } = this.config;
    const named = resolve(
      root,
      word.replace(/^~(?=\/|$)/, () => home),
    );
    if (granted.some((path) => resolve(root, path) === named)) return false;
    const places = ["/proc", ...privatePlaces(this.config)].filter((place) => !isWithin(place, root));
    const paths = existing([named]).flatMap((real) => [named, real]);
    return paths.some((path) => isSecret(relative(root, path)) || places.some((place) => isWithin(place, path)));
  }
}
