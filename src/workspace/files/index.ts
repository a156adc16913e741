import fs from "node:fs";
import { join } from "node:path";
import { Layout, type LayoutOptions, type Location } from "./access/layout.ts";
import { type EditorBuffers, type PastContents, remember, unsavedIn } from "./buffers.ts";
import { removeLeftovers, writeAtomic } from "./content/atomic.ts";
import { UTF8 } from "./content/codec.ts";
import { type Content, readContent, type TextFile, textFile } from "./content/text-file.ts";
import { describeProject } from "./describe.ts";
import { FileError } from "./errors.ts";

export interface ProjectFilesOptions extends LayoutOptions {
  state: string;
  buffers?: EditorBuffers;
  /** Called just before a file is written. If it throws, the file is left as it is. */
  beforeWrite?(path: string, bytes: Uint8Array): Promise<void>;
  past?: PastContents;
}

/** The files of a project, or of a copy of it. Opening it clears away what a killed write left behind. */
export class ProjectFiles {
  readonly layout: Layout;
  private readonly state: string;
  private readonly buffers: EditorBuffers | undefined;
  private readonly beforeWrite: ProjectFilesOptions["beforeWrite"];
  private readonly past: PastContents;

  constructor(options: ProjectFilesOptions) {
    this.layout = new Layout(options);
    this.state = options.state;
    this.beforeWrite = options.beforeWrite;
    // An editor shows the project, never a copy.
    this.buffers = this.layout.isCopy ? undefined : options.buffers;
    this.past = options.past ?? { hashes: new Map() };
    removeLeftovers(this.state);
  }

  describe(): Promise<string> {
    return describeProject(this.layout);
  }

  /** What is there, as the user sees it: an editor's unsaved text comes before the disk. */
  async read({ path, source }: Location): Promise<Content> {
    // Editors answer with an error for a file that they cannot open.
    const buffer = await this.buffers?.read(join(this.layout.root, path)).catch(() => undefined);
    const saved = readContent(source);
    return (buffer !== undefined && unsavedIn(buffer, saved, path, this.past)) || saved;
  }

  /** Has the editor save these files. Text that it cannot save is still read from its buffer. */
  async saveBuffers(paths: string[]): Promise<void> {
    for (const path of paths) await this.buffers?.save?.(join(this.layout.root, path)).catch(() => {});
  }

  /** Saves raw text in the encoding of the file that it replaces, and returns the file as it now is. */
  async save(location: Location, raw: string, old?: TextFile): Promise<TextFile> {
    const saved = textFile(raw, old?.codec ?? UTF8);
    const bytes = saved.codec.encode(raw);
    await this.beforeWrite?.(location.path, bytes);
    if (this.layout.locate(location.given).target !== location.target) {
      throw new FileError(`A link in ${location.given} has just changed, so nothing was written. Try again.`);
    }
    const entry = fs.statSync(location.source, { throwIfNoEntry: false });
    // A rename would replace a read-only file without complaint.
    if (entry) fs.accessSync(location.source, fs.constants.W_OK);
    // The first write to an ignored file in a copy takes the mode of the project's file.
    const mode = location.source === location.target ? undefined : entry?.mode;
    // The process may have been suspended since the file was read.
    const confirm = (): void => {
      if (!old?.unsaved && !isStill(readContent(location.source), old))
        throw new FileError(`${location.given} has just changed, so nothing was written. Read it again.`);
    };
    writeAtomic(location.target, bytes, { mode, state: this.state, confirm });
    if (this.buffers) for (const file of old ? [old, saved] : [saved]) remember(this.past, location.path, file);
    if (old?.unsaved) await this.buffers?.write?.(join(this.layout.root, location.path), saved.view);
    return saved;
  }
}

function isStill(now: Content, old: TextFile | undefined): boolean {
  return old ? now.kind === "text" && now.raw === old.raw : now.kind === "missing";
}
