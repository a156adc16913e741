import { delimiter } from "node:path";
import { interference } from "./blocked.ts";
import { guardedEnvironment, outsideEnvironment, withLfsStorage } from "./environment.ts";
import { Job, type Launch, type Wait } from "./job.ts";
import { findProgram } from "./paths.ts";
import { Reaper } from "./reaper.ts";
import type { CommandRun } from "./run.ts";
import { Guard } from "./sandbox/guard.ts";
import { Bubblewrap } from "./sandbox/linux/bubblewrap.ts";
import { closeInherited } from "./sandbox/linux/descriptors.ts";
import { summarised } from "./sandbox/linux/discarded.ts";
import { openSandbox } from "./sandbox/open.ts";
import { NoSandbox, type OverlayHooks, type Sandbox, type ShellConfig } from "./sandbox/sandbox.ts";

const ABORTED: CommandRun = { status: { kind: "aborted" }, output: "" };

/** Owns a run's sandbox and processes. It starts commands where it is told to, and decides nothing. */
export class Launcher {
  readonly #guard: Guard;
  #bash: string | undefined;
  #sandbox: Promise<Sandbox | NoSandbox> | undefined;
  /** Whether the sandbox's commands so far kept their writes. */
  #kept: boolean | undefined;
  #reaper: Reaper | undefined;
  #closed = false;

  constructor(
    private readonly config: ShellConfig,
    guard = new Guard(config),
  ) {
    this.#guard = guard;
  }

  /** A launcher for the same project and the same secrets, whose sandbox shares nothing with this one's. */
  separate(): Launcher {
    return new Launcher(this.config, this.#guard);
  }

  sandbox(): Promise<Sandbox | NoSandbox> {
    this.#sandbox ??= this.#open();
    return this.#sandbox;
  }

  /** Plan mode and Agent mode never share a sandbox: no file, cache or server of the one reaches the other. */
  sandboxFor(keep: boolean): Promise<Sandbox | NoSandbox> {
    const otherMode = this.#kept === !keep;
    this.#kept = keep;
    this.#sandbox = this.sandbox().then(async (sandbox) => {
      if (sandbox instanceof NoSandbox || (sandbox.alive && !otherMode)) return sandbox;
      await sandbox.close();
      return this.#open();
    });
    return this.#sandbox;
  }

  async inside(
    sandbox: Sandbox,
    command: string,
    keep: boolean,
    granted: { secrets: string[]; sockets?: boolean },
    wait: Wait,
    overlay?: OverlayHooks,
  ): Promise<CommandRun> {
    const policy = { ...(await this.#guard.policy(keep, granted.secrets)), sockets: granted.sockets, overlay };
    if (this.#closed) return ABORTED;
    const entry = await sandbox.enter(
      [...this.#priority(wait), ...this.#argv(closeInherited() + command)],
      withLfsStorage(guardedEnvironment(this.config.env), policy.readOnly, sandbox.tmp),
      policy,
    );
    const started = Date.now();
    const run = await this.#execute(entry.launch, wait, sandbox.holdsProcesses);
    if (keep) this.#guard.commandRan(started);
    const discarded = entry.leave(run.lingers === true);
    if (discarded && !overlay) run.discarded = await summarised(discarded, this.config);
    const setting = { ...this.config, secrets: policy.secrets, lacksSockets: entry.lacksSockets };
    return { ...run, ...interference(command, run, setting) };
  }

  async outside(command: string, wait: Wait): Promise<CommandRun> {
    const launch = { argv: this.#argv(command), cwd: this.config.root, env: outsideEnvironment(this.config.env) };
    const run = await this.#execute(this.config.copy ? await this.#inCopy(launch) : launch, wait, false);
    const sandbox = await this.#sandbox;
    if (!(sandbox instanceof NoSandbox)) sandbox?.refresh();
    return run;
  }

  /** For a script that is proved read-only. The proof is about the system's programs, so the project's are left out. */
  bare(script: string, wait: Wait): Promise<CommandRun> {
    const { root, copy, env, path } = this.config;
    const guarded = {
      ...guardedEnvironment(env),
      PATH: path.join(delimiter),
      RIPGREP_CONFIG_PATH: undefined,
    };
    return this.#execute({ argv: this.#argv(script), cwd: copy?.dir ?? root, env: guarded }, wait, false);
  }

  async close(): Promise<void> {
    this.#closed = true;
    const sandbox = await this.#sandbox;
    await Promise.all([this.#reaper?.close(), sandbox instanceof NoSandbox ? undefined : sandbox?.close()]);
  }

  async #open(): Promise<Sandbox | NoSandbox> {
    return this.#closed ? new NoSandbox("failed", "the run has ended") : openSandbox(this.config);
  }

  #priority({ yields }: Wait): string[] {
    const nice = yields && findProgram("nice", this.config.path);
    return nice ? [nice] : [];
  }

  #argv(command: string): string[] {
    this.#bash ??= findProgram("bash", this.config.path) ?? "/bin/bash";
    return [this.#bash, "--norc", "-c", "--", command, "bash"];
  }

  async #inCopy({ argv, env }: Launch): Promise<Launch> {
    const sandbox = await this.sandboxFor(true);
    if (!(sandbox instanceof Bubblewrap))
      throw new Error("A copy of the project cannot run commands without bubblewrap.");
    return sandbox.enterCopy(argv, env, await this.#guard.policy(true, []));
  }

  /** `held`: the sandbox will end the command's processes. Otherwise the reaper must. */
  async #execute(launch: Launch, wait: Wait, held: boolean): Promise<CommandRun> {
    if (this.#closed || wait.signal.aborted) return { ...ABORTED };
    if (!held) this.#reaper ??= new Reaper(this.config.path.join(delimiter));
    const given = { ...launch, stdin: wait.stdin };
    const job = held || !this.#reaper ? new Job(given) : this.#reaper.start(given);
    const status = await job.wait(wait);
    // What a command left running after its answer could change files that no record accounts for.
    const asked = wait.stdin !== undefined;
    if (asked && job.alive) job.kill();
    this.#reaper?.update();
    if (asked) return { status, output: job.output.text(), stdout: job.answer };
    const killed = status.kind === "timeout" || status.kind === "aborted";
    const lingers = !killed && job.alive;
    return { status, output: job.output.take(), lingers, ...(lingers && { job }) };
  }
}
