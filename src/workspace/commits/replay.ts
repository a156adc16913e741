import type { FileChange } from "../../session/changes.ts";
import { refuse } from "../../text/errors.ts";
import { merge } from "../snapshots/apply/merge.ts";
import { NOT_KEPT } from "../snapshots/errors.ts";
import type { ReadContent } from "../snapshots/store/contents.ts";
import { gitMode, isLink, partsOf, type Version } from "../snapshots/versions.ts";
import type { UserGit } from "../user-git.ts";
import { type Entry, partsOfEntry } from "./entries.ts";

export const ENTANGLED = Symbol("entangled");
const LINK = "120000";

/** Makes a file's changes to what git has for it, in `HEAD` or in the index, and so leaves other people's edits out. */
export class Replay {
  constructor(
    private readonly git: UserGit,
    private readonly read: ReadContent,
    /** `core.fileMode`: whether the executable bit on disk means anything. */
    private readonly trustsModes: boolean,
  ) {}

  /** `history` is one file's changes in order, with its path from the repository's top. */
  async onto(base: Entry | null, history: FileChange[]): Promise<Entry | null | typeof ENTANGLED> {
    let entry: Entry | null | typeof ENTANGLED = base;
    for (const change of history) if (entry !== ENTANGLED) entry = await this.#change(entry, change);
    if (entry !== ENTANGLED || base === null) return entry;
    // The user has committed or staged the file as the step left it.
    const last = history.at(-1);
    return last?.after && (await this.#store(last.path, last.after, base)) === partsOfEntry(base).id ? base : ENTANGLED;
  }

  async #change(base: Entry | null, { path, before, after }: FileChange): Promise<Entry | null | typeof ENTANGLED> {
    if (base === null) {
      if (after === null) return null;
      return before === null ? `${this.#modeOf(after)} ${await this.#store(path, after, base)}` : ENTANGLED;
    }
    const now = partsOfEntry(base);
    const from = before && (await this.#store(path, before, base));
    if (after === null) return from === now.id ? null : ENTANGLED;
    const to = await this.#store(path, after, base);
    const mode = before && this.#modeOf(before) === this.#modeOf(after) ? now.mode : this.#modeOf(after);
    if (now.id === from || now.id === to) return `${mode} ${to}`;
    if (from === to) return `${mode} ${now.id}`;
    if (from === null || mode === LINK || now.mode === LINK) return ENTANGLED;
    const result = await merge(await this.#blob(from), await this.#blob(now.id), await this.#blob(to));
    return "conflict" in result ? ENTANGLED : `${mode} ${await this.#write(result.merged)}`;
  }

  #modeOf(version: Version): string {
    const { mode } = partsOf(version);
    return this.trustsModes || isLink(mode) ? gitMode(mode).toString(8) : "100644";
  }

  /** Stores a version as `git add` would, through the file's filters and its conversion of line ends. */
  async #store(path: string, version: Version, base: Entry | null): Promise<string> {
    const { mode, id } = partsOf(version);
    if (base && partsOfEntry(base).id === id) return id;
    const bytes = (await this.read(version)) ?? refuse(`${path} cannot be committed: ${NOT_KEPT}.`);
    if (isLink(mode)) return this.#write(bytes);
    const cleaned = await this.#write(bytes, `--path=${path}`);
    return base && (await this.#keepsCrlf(bytes, cleaned, base)) ? this.#write(bytes) : cleaned;
  }

  /** Git does not convert a file that it already holds with CRLF. `hash-object` lacks that rule, since it reads no index. */
  async #keepsCrlf(bytes: Buffer, cleaned: string, base: Entry): Promise<boolean> {
    if (!bytes.includes("\r\n") || !(await this.#blob(partsOfEntry(base).id)).includes("\r\n")) return false;
    return (await this.#blob(cleaned)).toString("latin1") === bytes.toString("latin1").replaceAll("\r\n", "\n");
  }

  #write(input: Buffer, conversion = "--no-filters"): Promise<string> {
    return this.git.text(["hash-object", "-w", "--stdin", conversion], { input });
  }

  #blob(id: string): Promise<Buffer> {
    return this.git.bytes(["cat-file", "blob", id]);
  }
}
