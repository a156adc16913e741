import fs from "node:fs";
import { join } from "node:path";
import { Layout, type LayoutOptions, type Location } from "./access/layout.ts";
import { removeLeftovers, writeAtomic } from "./content/atomic.ts";
import { UTF8 } from "./content/codec.ts";
import { type Content, readContent, type TextFile, textFile } from "./content/text-file.ts";
import { rewritten, viewOf } from "./content/view.ts";
import { describeProject, type Instructions, nestedInstructions } from "./describe.ts";
import { FileError } from "./errors.ts";

/** An editor's unsaved text. Paths are absolute. */
export interface EditorBuffers {
  read(path: string): Promise<string | undefined>;
  write?(path: string, text: string): Promise<void>;
}

export interface ProjectFilesOptions extends LayoutOptions {
  state: string;
  buffers?: EditorBuffers;
  /** Called just before a file is written. If it throws, the file is left as it is. */
  beforeWrite?(path: string, bytes: Uint8Array): Promise<void>;
}

/** The files of a project, or of a copy of it. Opening it clears away what a killed write left behind. */
export class ProjectFiles {
  readonly layout: Layout;
  private readonly state: string;
  private readonly buffers: EditorBuffers | undefined;
  private readonly beforeWrite: ProjectFilesOptions["beforeWrite"];

  constructor(options: ProjectFilesOptions) {
    this.layout = new Layout(options);
    this.state = options.state;
    this.beforeWrite = options.beforeWrite;
    // An editor shows the project, never a copy.
    this.buffers = this.layout.isCopy ? undefined : options.buffers;
    removeLeftovers(this.state);
  }

  describe(): Promise<string> {
    return describeProject(this.layout);
  }

  instructionsFor(path: string): Promise<Instructions[]> {
    return nestedInstructions(this.layout, path);
  }

  /** What is there, as the user sees it: an editor's unsaved text comes before the disk. */
  async read({ path, source }: Location): Promise<Content> {
    // Editors answer with an error for a file that they cannot open.
    const buffer = await this.buffers?.read(join(this.layout.root, path)).catch(() => undefined);
    const saved = readContent(source);
    if (buffer === undefined) return saved;
    if (saved.kind === "missing" && buffer !== "") return { ...textFile(buffer, UTF8), unsaved: true };
    // Some editors leave out the final line end of a buffer that has no edits.
    if (saved.kind !== "text" || [viewOf(buffer), `${viewOf(buffer)}\n`].includes(saved.view)) return saved;
    return { ...textFile(rewritten(saved, buffer), saved.codec), unsaved: true };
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
    writeAtomic(location.target, bytes, mode, this.state);
    if (old?.unsaved) await this.buffers?.write?.(join(this.layout.root, location.path), saved.view);
    return saved;
  }
}
