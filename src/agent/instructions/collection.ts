import { dirname } from "node:path";
import type { Instructions } from "../../engine/instructions-port.ts";
import { count, figure } from "../../text/text.ts";
import { importsIn } from "./imports.ts";
import type { Place } from "./places.ts";
import type { Reader, Source } from "./reader.ts";

/** In characters. */
const LENGTH = { long: 32_000, ofOne: 50_000, ofAll: 120_000 };
const MAX_HOPS = 5;
const MAX_WARNINGS = 10;

/** Instruction files with their imports, each once, within the limits of size. */
export class Collection implements Instructions {
  readonly files: Instructions["files"] = [];
  readonly warnings: string[] = [];
  /** Files that were found and are not needed, each with the reason. */
  readonly unused: string[] = [];
  /** The name under which each real path, and each text, was taken. */
  readonly #taken: Map<string, string>;
  #room = LENGTH.ofAll;

  /** What `given` holds is not taken again. */
  constructor(
    private readonly reader: Reader,
    given?: Collection,
  ) {
    this.#taken = new Map(given ? given.#taken : []);
  }

  add(place: Place, importers: string[] = []): void {
    const source = this.reader.read(place);
    if ("problem" in source) this.refuse(place.path, source.problem, importers.at(-1));
    else this.take(this.reader.nameOf(place.path), source, importers);
  }

  take(name: string, { path, owner, text: raw }: Source, importers: string[] = []): void {
    const text = raw.trim();
    // The same words in another folder can import other files.
    const content = `${text.includes("@") ? dirname(path) : ""}\n${text}`;
    const same = this.#taken.get(path) ?? this.#taken.get(content);
    if (same !== undefined || !text) {
      if (importers.length === 0 && same !== name)
        this.unused.push(`${name} is ${same ? `the same as ${same}` : "empty"}`);
      return;
    }
    this.#taken.set(path, name).set(content, name);
    const kept = this.#fitted(name, text);
    if (!kept) return;
    this.files.push({ path: name, text: kept });
    for (const { path: imported } of importsIn(kept, [dirname(path)], this.reader.places.home)) {
      if (importers.length < MAX_HOPS) this.add({ path: imported, owner }, [...importers, name]);
      else this.refuse(imported, `is more than ${MAX_HOPS} imports deep`, name);
    }
  }

  refuse(path: string, problem: string, importer?: string): void {
    const name = this.reader.nameOf(path);
    this.#warn(`${importer ? `${name}, which ${importer} imports,` : name} ${problem}, so the model does not get it.`);
  }

  #fitted(name: string, text: string): string {
    const length = Math.min(text.length, LENGTH.ofOne, this.#room);
    this.#room -= length;
    const has = `${name} has ${count(text.length, "character")}`;
    if (length === text.length) {
      if (length > LENGTH.long) this.#warn(`${has}. The model gets them all, with every request: skills cost less.`);
      return text;
    }
    const limits = `The limits are ${figure(LENGTH.ofOne)} for a file and ${figure(LENGTH.ofAll)} in all.`;
    this.#warn(`${has}, and the model gets ${length > 0 ? `only the first ${figure(length)}` : "none"}. ${limits}`);
    return length > 0 ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}\n[The rest is left out.]` : "";
  }

  #warn(text: string): void {
    if (this.warnings.includes(text) || this.warnings.length > MAX_WARNINGS) return;
    this.warnings.push(this.warnings.length < MAX_WARNINGS ? text : "More instruction files have such problems.");
  }
}
