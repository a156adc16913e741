import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { HookTools } from "../engine/hooks/port.ts";
import type {
  Changes,
  Commands,
  Conflict,
  FileText,
  ListedFile,
  Mark,
  ProofTools,
  Tool,
  Workspace,
} from "../engine/ports.ts";
import type { Repository } from "../engine/repository-port.ts";
import type { PlanFiles } from "../engine/ticks/port.ts";
import type { Limits } from "../plan/plan.ts";
import type { FileChange, Patch } from "../session/changes.ts";
import { readText, textOfVersion } from "./file-text.ts";
import { locateLimits } from "./files/access/limit-paths.ts";
import type { EditorBuffers, PastContents } from "./files/buffers.ts";
import { ProjectFiles } from "./files/index.ts";
import { pathMeant } from "./files/invented-path.ts";
import { listedFiles } from "./files/listed.ts";
import { openShell, type Shell } from "./shell/index.ts";
import { type Copy, openSnapshots, type Snapshots } from "./snapshots/index.ts";

export interface ProjectOptions {
  root: string;
  /** Waymark's state folder. */
  state: string;
  env: NodeJS.ProcessEnv;
  buffers?: EditorBuffers;
  /** Called before each change and each command. It throws where no more may be made. */
  guard?(): Promise<void>;
  past?: PastContents;
  /** The folders of the user's skills, for commands to read. */
  skillFolders?(): string[];
  toolsFor(project: ProjectWorkspace): Tool[];
}

/** Opens a project folder for one run. Nothing is scanned or started until it is needed. */
export function openProject(options: ProjectOptions): ProjectWorkspace {
  return new ProjectWorkspace({ ...options, root: realpathSync(options.root), state: resolve(options.state) });
}

/** A project, or a copy of it: its files, its shell and its snapshots. */
export class ProjectWorkspace implements Workspace {
  /** The path that the model and commands see. */
  readonly root: string;
  /** Where the files really are. In a copy it is not `root`. */
  readonly dir: string;
  readonly files: ProjectFiles;
  readonly shell: Shell;
  readonly tools: Tool[];
  private readonly snapshots: Snapshots;

  constructor(
    private readonly options: ProjectOptions,
    copy?: Copy,
  ) {
    const { root, state, env, guard } = options;
    this.root = root;
    this.dir = copy?.dir ?? root;
    const beforeWrite = (path: string, bytes: Uint8Array): Promise<void> => this.snapshots.announce(path, bytes);
    this.files = new ProjectFiles({ ...options, dir: this.dir, ignored: copy?.ignored, beforeWrite });
    this.shell = openShell({ root, state, env, copy, guard, skillFolders: options.skillFolders });
    this.snapshots = copy?.snapshots ?? openSnapshots(options);
    this.tools = options.toolsFor(this);
  }

  get commands(): Commands {
    return this.shell;
  }

  /** Starts the sandbox's probe and, if the run may write, the first snapshot, in the background. */
  warm(writable: boolean): void {
    this.shell.warm();
    if (writable) this.snapshots.warm();
  }

  describe(): Promise<string> {
    return this.files.describe();
  }

  listedFiles(names: string[], signal: AbortSignal): AsyncIterable<ListedFile> {
    return listedFiles(this.files, names, signal);
  }

  pathMeant(path: string, among: { named: string[]; orExisting: boolean }): string | undefined {
    return pathMeant(this.files.layout, path, among);
  }

  locateLimits(limits: Limits): { limits: Limits; warnings: string[] } {
    return locateLimits(limits, this.options);
  }

  saveBuffers(paths: string[]): Promise<void> {
    return this.files.saveBuffers(paths);
  }

  mark(what: string[] | "tree"): Promise<Mark> {
    return this.snapshots.mark(what);
  }

  changesSince(mark: Mark): Promise<Changes> {
    return this.snapshots.changesSince(mark);
  }

  rebase(changes: FileChange[]): Promise<{ changes: FileChange[]; conflicts: Conflict[] }> {
    return this.snapshots.rebase(changes);
  }

  replay(version: string | null, changes: FileChange[]): Promise<string | null | undefined> {
    return this.snapshots.replay(version, changes);
  }

  write(changes: FileChange[]): Promise<void> {
    return this.snapshots.write(changes);
  }

  versions(paths: string[]): Promise<Map<string, string>> {
    return this.snapshots.disk.versions(paths);
  }

  readText(path: string): Promise<FileText> {
    return readText(this.files, path);
  }

  textOfVersion(version: string): Promise<string | undefined> {
    return textOfVersion(this.snapshots.disk.store, version);
  }

  async proofTools(): Promise<ProofTools> {
    return (await import("./proof/index.ts")).proofTools(this.shell, this.snapshots);
  }

  async hookTools(): Promise<HookTools> {
    return (await import("./hooks/index.ts")).hookTools(this.shell, this.files);
  }

  async planFiles(): Promise<PlanFiles> {
    return (await import("./plan-files/index.ts")).planFiles(this.files.layout, this.options);
  }

  async repository(): Promise<Repository> {
    const { GitRepository } = await import("./commits/index.ts");
    return new GitRepository({ root: this.root, env: this.options.env, shell: this.shell, snapshots: this.snapshots });
  }

  diff(changes: FileChange[]): Promise<string> {
    return this.snapshots.diff(changes);
  }

  patch(changes: FileChange[]): Promise<Patch> {
    return this.snapshots.patch(changes);
  }

  whyNoCopies(): Promise<string | undefined> {
    return this.shell.whyNoCopies();
  }

  async copy(): Promise<ProjectWorkspace> {
    const copy = new ProjectWorkspace(this.options, await this.snapshots.copy());
    copy.warm(true);
    return copy;
  }

  /** `pack` also packs the versions that were stored, which can take seconds. */
  async close({ pack = false } = {}): Promise<void> {
    // The processes end first: they may still be writing in a copy.
    await this.shell.close().finally(() => this.snapshots.close({ pack }));
  }
}
