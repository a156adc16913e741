import { join, relative } from "node:path";
import { decodeText } from "../../text/decode.ts";
import { visibleLine } from "../../text/display.ts";
import { messageOf } from "../../text/errors.ts";
import { credentialPlaces, settingsFolders } from "../../workspace/files/access/credentials.ts";
import { belongsToGit } from "../../workspace/files/access/git-folders.ts";
import { isSecret } from "../../workspace/files/access/secrets.ts";
import { readStart, sizeInWords } from "../../workspace/files/content/text-file.ts";
import { causeOf } from "../../workspace/files/errors.ts";
import { entryAt, followLinks, realPath, within } from "../../workspace/files/paths.ts";
import { existing, statOf } from "../../workspace/shell/paths.ts";
import type { Document } from "./front-matter.ts";
import type { Owner, Place, Places } from "./places.ts";

const MAX_BYTES = 2 * 1024 * 1024;
const MARKDOWN_FOLDERS = ["skills", "commands", "prompts", "rules"];
const MISSING: Refusal = { problem: "does not exist, or is a broken link" };

/** A file that was read. `path` has no links in it. */
export interface Source extends Place {
  text: string;
}

/** Why a file cannot be used, as words that follow its name. */
export interface Refusal {
  problem: string;
}

/** Reads the files that reach the model with nobody's consent, and so decides which of them may. */
export class Reader {
  #private: string[] | undefined;
  readonly #agentFolders: string[];

  constructor(readonly places: Places) {
    const { user } = places;
    this.#agentFolders = user ? [user.waymark, user.claude, user.codex] : [];
  }

  read(place: Place): Source | Refusal {
    try {
      const found = this.resolve(place);
      const entry = entryAt(found.path);
      if (!entry) return MISSING;
      if (!entry.isFile()) return { problem: "is not a file" };
      if (entry.size > MAX_BYTES) return { problem: `is larger than ${sizeInWords(MAX_BYTES)}` };
      const text = decodeText(readStart(found.path, entry.size));
      return text === undefined ? { problem: "is not text, or holds a NUL character" } : { ...found, text };
    } catch (error) {
      return asRefusal(error);
    }
  }

  /** The same, for a file that may have front matter. Its parser is heavy, and many projects have no such file. */
  async readDocument(place: Place): Promise<(Source & { document: Document }) | Refusal> {
    const source = this.read(place);
    if ("problem" in source) return source;
    const document = (await import("./front-matter.ts")).readDocument(source.text);
    return "problem" in document ? document : { ...source, document };
  }

  /** Why a file or a folder is out of reach, if it is. */
  refusalOf(place: Place): Refusal | undefined {
    try {
      return entryAt(this.resolve(place).path) ? undefined : MISSING;
    } catch (error) {
      return asRefusal(error);
    }
  }

  /** Where a path leads. A file in the repository counts as the project's, whoever names it: a model can write there. */
  resolve({ path: named, owner: namer }: Place): Place {
    const { top } = this.places;
    const followed = followLinks("/", named);
    // In the case that the disk has, so that no change of case gets past a private place.
    const path = existing([followed])[0] ?? followed;
    const owner = namer === "project" || this.#inProject(named) || this.#inProject(path) ? "project" : "user";
    const inside = within(top, path);
    if (owner === "project" && inside === undefined) throw new OutOfReach("leads outside the repository");
    if (inside !== undefined && belongsToGit(top, inside)) throw new OutOfReach("is part of .git");
    if (isSecret(named) || isSecret(path) || this.#isPrivate(path, owner)) throw new OutOfReach("is a secret file");
    return { path, owner };
  }

  /** A path as people and the model know it: from the project's folder, or else from the home folder. */
  nameOf(path: string): string {
    const { root, top, home } = this.places;
    const inHome = within(home, path);
    if (within(top, path) !== undefined) return visibleLine(relative(root, path));
    return visibleLine(inHome === undefined ? path : `~/${inHome}`);
  }

  /** Where the project is the home folder, the agents' folders are still the user's: they are hidden from the model. */
  #inProject(path: string): boolean {
    const { top } = this.places;
    const hidden = this.#agentFolders.filter((folder) => within(folder, top) === undefined);
    return within(top, path) !== undefined && !liesIn(hidden, path);
  }

  /** The agents' own folders hold keys beside the user's Markdown and skills, which are all that is read there. */
  #isPrivate(path: string, owner: Owner): boolean {
    const { top, home, state, env } = this.places;
    this.#private ??= [state, ...settingsFolders(home, env), ...credentialPlaces(home, env)].map(realPath);
    if (owner === "project") return this.#private.some((place) => within(top, place) && liesIn([place], path));
    if (!liesIn(this.#private, path)) return false;
    const agent = this.#agentFolders.map(realPath).find((folder) => liesIn([folder], path));
    if (agent === undefined) return true;
    const isFolder = statOf(path)?.isDirectory();
    if (isFolder ? isPresent(join(path, "SKILL.md")) : /\.md$/i.test(path)) return false;
    return !(isFolder ? MARKDOWN_FOLDERS : ["skills"]).some((name) => liesIn([join(agent, name)], path));
  }
}

class OutOfReach extends Error {}

function asRefusal(error: unknown): Refusal {
  if (error instanceof OutOfReach) return { problem: error.message };
  return { problem: `cannot be read (${causeOf(error) ?? visibleLine(messageOf(error))})` };
}

/** Whether anything is there, a broken link included. */
export function isPresent(path: string): boolean {
  try {
    return entryAt(path) !== undefined;
  } catch {
    return false;
  }
}

function liesIn(folders: string[], path: string): boolean {
  return folders.some((folder) => within(folder, path) !== undefined);
}
