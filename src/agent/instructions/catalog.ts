import { basename, dirname, join, relative } from "node:path";
import { visibleLine } from "../../text/display.ts";
import { headline } from "../../text/text.ts";
import { realPath } from "../../workspace/files/paths.ts";
import type { Document } from "./front-matter.ts";
import { commandPlaces, type Place, skillPlaces } from "./places.ts";
import { isPresent, type Reader } from "./reader.ts";
import { markdownIn, skillFileIn, skillFolders } from "./walk.ts";

/** The standard's limit. */
const MAX_DESCRIPTION = 1024;
const MAX_HINT = 80;

/** A skill or a command. `path` is its Markdown file, with no links in it. */
export interface Entry extends Place {
  kind: "skill" | "command";
  name: string;
  /** The file, as people know it. */
  file: string;
  /** Where the files that go with it are, with no links in it. */
  folder: string;
  description: string;
  hint?: string;
  forModel: boolean;
  forUser: boolean;
  document: Document;
}

export interface Catalog {
  /** In order of precedence, with each name once. */
  entries: Entry[];
  /** Those whose name an earlier one has, each with the reason. */
  unused: string[];
  /** Those that cannot be used. */
  broken: { name: string; file: string; warning: string }[];
}

type Candidate = Place & Pick<Entry, "kind" | "name">;

export function findSkills(reader: Reader): Promise<Catalog> {
  return catalogOf(reader, skillFiles(reader));
}

/** What a person can call by name. A skill comes before a command of the same owner. */
export async function findCommands(reader: Reader): Promise<Catalog> {
  const all = [...skillFiles(reader), ...commandFiles(reader)];
  const byOwner = ["user", "project"].flatMap((owner) => all.filter((file) => file.owner === owner));
  return catalogOf(reader, byOwner, ({ forUser }) => forUser);
}

function skillFiles(reader: Reader): Candidate[] {
  return skillPlaces(reader.places).flatMap((place) =>
    skillFolders(reader, place).map((folder) => {
      const path = (!reader.refusalOf({ ...place, path: folder }) && skillFileIn(folder)) || folder;
      return { ...place, path, kind: "skill", name: typable(basename(folder)) };
    }),
  );
}

function commandFiles(reader: Reader): Candidate[] {
  return commandPlaces(reader.places).flatMap((place) =>
    markdownIn(reader, place).map((path) => {
      const name = relative(place.path, path).replace(/\.md$/i, "").replaceAll("/", ":");
      return { ...place, path, kind: "command", name: typable(name) };
    }),
  );
}

function typable(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_.:-]+/gu, "-");
}

async function catalogOf(reader: Reader, files: Candidate[], wanted = (_: Entry): boolean => true): Promise<Catalog> {
  const entries = new Map<string, Entry>();
  const catalog: Omit<Catalog, "entries"> = { unused: [], broken: [] };
  for (const candidate of files) {
    const { name, kind } = candidate;
    const file = reader.nameOf(candidate.path);
    const read = await reader.readDocument(candidate);
    const first = entries.get(name);
    if ("problem" in read || !(read.document.body || read.document.has("description"))) {
      const problem = "problem" in read ? read.problem : "is empty";
      if (first) catalog.unused.push(`${file} gives way to ${first.file}`);
      else catalog.broken.push({ name, file, warning: `${file} ${problem}, so it is not used as a ${kind}.` });
      continue;
    }
    const { path, owner, document } = read;
    const folder = realPath(dirname(candidate.path));
    const entry = { kind, name, file, path, owner, folder, document, ...fieldsOf(document) };
    if (kind === "command" || forbidsImplicitUse(reader, entry)) entry.forModel = false;
    if (!wanted(entry)) continue;
    if (!first) entries.set(name, entry);
    else catalog.unused.push(`${file} ${first.path === path ? "is the same as" : "gives way to"} ${first.file}`);
  }
  return { ...catalog, entries: [...entries.values()] };
}

/** Only these fields count. In particular, `allowed-tools` and `hooks` grant and start nothing. */
function fieldsOf(document: Document): Pick<Entry, "description" | "hint" | "forModel" | "forUser"> {
  const stated = [document.text("description"), document.text("when-to-use")].join(" ").trim();
  const description = stated || headline(document.body, MAX_DESCRIPTION).replace(/^#+\s*/, "");
  return {
    description: headline(visibleLine(description), MAX_DESCRIPTION),
    hint: headline(visibleLine(document.text("argument-hint")), MAX_HINT) || undefined,
    // A value that is not understood errs on the safe side.
    forModel: !document.has("disable-model-invocation") || document.flag("disable-model-invocation") === false,
    forUser: document.flag("user-invocable") !== false,
  };
}

/** Codex keeps its form of `disable-model-invocation` in a file beside the skill. */
function forbidsImplicitUse(reader: Reader, { folder, owner }: Entry): boolean {
  const path = join(folder, "agents/openai.yaml");
  const policy = isPresent(path) && reader.read({ path, owner });
  return policy && "text" in policy && /^[ \t]*allow_implicit_invocation:[ \t]*false\b/m.test(policy.text);
}
