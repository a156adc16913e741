import { cpSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Env } from "../../../../system/env.ts";
import type { Launch } from "../../job.ts";
import { existing, findProgram, isWithin, statOf } from "../../paths.ts";
import { cacheFolders, cachesInHome, privateCaches } from "../places.ts";
import { type Copy, NoSandbox, type Policy, type Sandbox, type SandboxedLaunch, type ShellConfig } from "../sandbox.ts";
import { discardedIn } from "./discarded.ts";
import { Holder, type Overlay, SCRATCH } from "./holder.ts";
import { canConfineSockets, confined, PERL } from "./landlock.ts";
import { type Mount, mountArguments, mountOver, pinArguments, tmpParentMounts } from "./mounts.ts";
import { formatOf, PLACEHOLDERS } from "./placeholders.ts";
import { hasSocketFilter, socketFilter } from "./seccomp.ts";

type Programs = Record<"bwrap" | "nsenter" | "bash", string>;

const PRIVATE_TMP: Mount = { kind: "write", source: `${SCRATCH}/tmp`, target: "/tmp" };
const SYSTEM: Mount[] = [{ kind: "dev", target: "/dev" }, { kind: "proc", target: "/proc" }, PRIVATE_TMP];

/** The sandbox on Linux: each command is a bubblewrap of its own, inside the namespaces of the run's holder. */
export class Bubblewrap implements Sandbox {
  readonly holdsProcesses = true;
  readonly tmp = PRIVATE_TMP.target;
  #surroundings: Promise<Mount[]> | undefined;
  #borrowed: Promise<Mount[]> | undefined;

  static async open(config: ShellConfig): Promise<Bubblewrap> {
    if (!hasSocketFilter(process.arch))
      throw new NoSandbox("platform", `it is built for x64 and arm64, and this machine is ${process.arch}`);
    const need = (name: string, title = name): string => {
      const program = findProgram(name, config.path);
      if (!program) throw new NoSandbox("missing", `${title} is not installed`);
      return program;
    };
    const programs = { bwrap: need("bwrap", "bubblewrap"), nsenter: need("nsenter"), bash: need("bash") };
    const [holder, ownSockets] = await Promise.all([
      Holder.start(programs, config),
      config.env.WAYMARK_SANDBOX !== "no-sockets" && canConfineSockets(),
    ]);
    for (const [format, note] of Object.entries(PLACEHOLDERS))
      writeFileSync(holder.reach(`${SCRATCH}/${format}`), `${note}\n`);
    return new Bubblewrap(config, programs, holder, ownSockets);
  }

  private constructor(
    private readonly config: ShellConfig,
    private readonly programs: Programs,
    private readonly holder: Holder,
    /** Whether commands can have Unix sockets of their own while the host's stay out of reach. */
    readonly ownSockets: boolean,
  ) {}

  get alive(): boolean {
    return this.holder.alive;
  }

  async enter(argv: string[], env: Env, policy: Policy): Promise<SandboxedLaunch> {
    const { root, home, copy } = this.config;
    this.#surroundings ??= this.#homeAndToolMounts();
    const surroundings = await this.#surroundings;
    const overlay = policy.keep ? undefined : await this.holder.overlay(copy?.dir ?? root);
    if (policy.overlay && !overlay) throw new Error("The system refused an overlay mount on the project's folder.");
    if (overlay) await policy.overlay?.before(this.holder.reach(overlay.merged));
    const shown = [...SYSTEM, ...surroundings, ...(await this.#project(policy, overlay))];
    const mounts = [...shown, ...this.#masks(policy.hidden, shown)];
    const args = [
      ...["--unshare-ipc", "--seccomp", "4", "--ro-bind", "/", "/"],
      ...(policy.keep && !copy ? pinArguments(root, [...policy.readOnly, ...policy.hidden]) : []),
      ...mountArguments([...(isWithin(root, "/tmp") ? [] : tmpParentMounts(mounts)), ...mounts]),
    ];
    const caches = mountOver(mounts, home)?.kind === "write" ? {} : privateCaches("/tmp");
    const plain = { argv, env: { ...env, ...caches, TMPDIR: "/tmp" } };
    const confine = this.ownSockets && !policy.sockets && mountOver(mounts, PERL)?.kind !== "write";
    const command = confine ? confined(plain.argv, plain.env, sharedSockets(mounts)) : plain;
    const unix = confine || policy.sockets === true;
    const filter = socketFilter(process.arch, { unix });
    return {
      lacksSockets: !unix,
      launch: { ...this.#launch(["--net"], args, command.argv, command.env), input: filter },
      leave: (stillRunning) => {
        if (!overlay) return undefined;
        policy.overlay?.after(this.holder.reach(overlay.upper));
        const discarded = discardedIn(this.holder.reach(overlay.upper));
        if (!stillRunning) this.holder.drop(overlay);
        return discarded;
      },
    };
  }

  /**
   * For a parallel step's command that is allowed outside the sandbox: nothing is restricted, but the copy is mounted
   * at the project's path.
   */
  async enterCopy(argv: string[], env: Env, policy: Policy): Promise<Launch> {
    const mounts = await this.#project(policy, undefined);
    const inProject = mounts.filter(({ target }) => isWithin(this.config.root, target));
    return this.#launch(
      [],
      ["--bind", "/", "/", ...mountArguments([{ kind: "dev", target: "/dev" }, ...inProject])],
      argv,
      env,
    );
  }

  /** Whether the kernel lets this user lay an overlay on the folder. */
  async canOverlay(folder: string): Promise<boolean> {
    const overlay = await this.holder.overlay(folder);
    if (overlay) this.holder.drop(overlay);
    return overlay !== undefined;
  }

  /** An overlay remembers which files its lower folder lacked, so it has to be replaced to show new ones. */
  refresh(): void {
    this.#surroundings = undefined;
  }

  close(): Promise<void> {
    return this.holder.close();
  }

  #launch(namespaces: string[], args: string[], argv: string[], env: Env): Launch {
    const { nsenter, bwrap } = this.programs;
    const joined = ["--user", "--mount", "--pid", ...namespaces];
    const user = ["--unshare-user", "--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];
    return {
      argv: [
        ...[nsenter, "--target", `${this.holder.pid}`, ...joined, "--preserve-credentials"],
        ...[bwrap, ...user, "--cap-drop", "ALL", ...args, "--chdir", this.config.root, "--", ...argv],
      ],
      cwd: "/",
      env,
    };
  }

  /**
   * The mounts outside the project: the home folder and the caches, whose writes last only for the run, and the tools
   * that the private `/tmp` would hide.
   */
  async #homeAndToolMounts(): Promise<Mount[]> {
    const { root, home, env, path } = this.config;
    const outside = (folder: string): boolean => !isWithin(root, folder) && !isWithin(folder, "/tmp");
    const tools = existing(path.map((folder) => (basename(folder) === "bin" ? dirname(folder) : folder)));
    const readOnly = tools
      .filter((tool) => isWithin("/tmp", tool) && outside(tool) && !isWithin(home, tool))
      .map(asItIs);
    const homes = await Promise.all(
      existing([home])
        .filter(outside)
        .map((folder) => this.#throwAway(folder)),
    );
    const covered = homes[0]?.kind === "write";
    const caches = existing([...cacheFolders(env), ...(covered ? [] : cachesInHome(home))]).filter(
      (folder) => outside(folder) && !(covered && isWithin(home, folder)),
    );
    return [...readOnly, ...homes, ...(await Promise.all(caches.map((folder) => this.#throwAway(folder))))];
  }

  async #throwAway(folder: string): Promise<Mount> {
    const overlay = await this.holder.overlay(folder);
    return overlay ? { kind: "write", source: overlay.merged, target: folder } : asItIs(folder);
  }

  async #project({ keep, readOnly }: Policy, overlay: Overlay | undefined): Promise<Mount[]> {
    const { root, copy } = this.config;
    const source = overlay?.merged ?? copy?.dir ?? root;
    this.#borrowed ??= copy ? this.#borrow(copy) : Promise.resolve([]);
    return [
      { kind: keep || overlay ? "write" : "read", source, target: root },
      ...(await this.#borrowed),
      ...readOnly.filter((path) => this.#inView(dirname(path))).map(asItIs),
    ];
  }

  /** Mounts the project's ignored folders in the copy as overlays. An ignored file or link is simply copied. */
  async #borrow({ dir, ignored }: Copy): Promise<Mount[]> {
    const folders: string[] = [];
    for (const path of ignored) {
      const [real, place] = [resolve(this.config.root, path), resolve(dir, path)];
      const stat = lstatSync(real, { throwIfNoEntry: false });
      if (stat?.isDirectory()) {
        mkdirSync(place, { recursive: true });
        folders.push(real);
      } else if ((stat?.isFile() || stat?.isSymbolicLink()) && !lstatSync(place, { throwIfNoEntry: false })) {
        cpSync(real, place, { verbatimSymlinks: true, preserveTimestamps: true });
      }
    }
    return Promise.all(folders.map((folder) => this.#throwAway(folder)));
  }

  /** False for a path of the real project that the copy lacks: mounting something there would create it. */
  #inView(path: string): boolean {
    const { root, copy } = this.config;
    if (!copy || !isWithin(root, path) || copy.ignored.some((lent) => isWithin(resolve(root, lent), path))) return true;
    return statOf(join(copy.dir, relative(root, path))) !== undefined;
  }

  #masks(hidden: string[], shown: Mount[]): Mount[] {
    return hidden
      .filter((path) => mountOver(shown, path) !== PRIVATE_TMP && this.#inView(path))
      .map((target) =>
        statOf(target)?.isDirectory()
          ? { kind: "empty", target }
          : { kind: "read", source: `${SCRATCH}/${formatOf(target)}`, target },
      );
  }
}

/** The run's commands reach each other's sockets in its `/tmp`, unless one of the host's folders is mounted in there. */
function sharedSockets(mounts: Mount[]): string | undefined {
  const inTmp = mounts.filter(({ target }) => isWithin("/tmp", target));
  return inTmp.every((mount) => mount === PRIVATE_TMP) ? "/tmp" : undefined;
}

function asItIs(path: string): Mount {
  return { kind: "read", source: path, target: path };
}
