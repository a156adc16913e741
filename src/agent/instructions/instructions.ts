import { join } from "node:path";
import { readGlob } from "../../plan/limits/globs.ts";
import { within } from "../../workspace/files/paths.ts";
import { Collection } from "./collection.ts";
import type { Owner } from "./places.ts";
import { isPresent, type Reader, type Source } from "./reader.ts";
import { markdownIn } from "./walk.ts";

const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/** A comma that is not between braces. */
const BETWEEN_GLOBS = /,(?![^{]*\})/;

/** A file of `.claude/rules` that applies only to some paths. The globs start at `folder`. */
export interface ScopedRule {
  name: string;
  source: Source;
  folder: string;
  globs: string[];
}

/** What every brief holds, and the rules that wait for a file which they are about. */
export interface StandingInstructions {
  collection: Collection;
  scoped: ScopedRule[];
}

interface Gathering extends StandingInstructions {
  reader: Reader;
}

/** The user's own, then each folder's from the repository's root down to the project. */
export async function standingInstructions(reader: Reader): Promise<StandingInstructions> {
  const found: Gathering = { reader, collection: new Collection(reader), scoped: [] };
  await addUsers(found);
  for (const folder of reader.places.folders) await addFolder(found, folder);
  return found;
}

/** What applies to a project path beyond the standing instructions, outermost first. */
export async function nestedInstructions(
  reader: Reader,
  standing: StandingInstructions,
  path: string,
): Promise<Collection> {
  const { root } = reader.places;
  const collection = new Collection(reader, standing.collection);
  const names = path.split("/").slice(0, -1);
  // A dependency's instructions are for its own authors.
  if (names.includes("node_modules")) return collection;
  const scoped = [...standing.scoped];
  for (const depth of names.keys())
    await addFolder({ reader, collection, scoped }, join(root, ...names.slice(0, depth + 1)));
  for (const { name, source, folder, globs } of scoped) {
    const fromFolder = within(folder, join(root, path)) ?? "";
    if (globs.some((glob) => readGlob(glob, { broad: true }).matches(fromFolder))) collection.take(name, source);
  }
  return collection;
}

/** Only one agent's are taken: people who use several keep the same advice in each. */
async function addUsers(found: Gathering): Promise<void> {
  const { reader, collection } = found;
  const { user, root } = reader.places;
  if (!user) return;
  const choices = [[join(user.waymark, "AGENTS.md")], [join(user.claude, "CLAUDE.md")], agentsFiles(user.codex)];
  for (const path of choices.flat().filter(isPresent)) {
    const [first] = collection.files;
    if (first) collection.unused.push(`${reader.nameOf(path)} gives way to ${first.path}`);
    else collection.add({ path, owner: "user" });
  }
  await addRules(found, join(user.claude, "rules"), root, "user");
}

async function addFolder(found: Gathering, folder: string): Promise<void> {
  const { reader, collection } = found;
  const [agents, overridden] = agentsFiles(folder).filter(isPresent);
  if (overridden) collection.unused.push(`${reader.nameOf(overridden)} gives way to AGENTS.override.md`);
  // In the home folder, `.claude` is the user's.
  const atHome = folder === reader.places.home;
  const claudes = CLAUDE_FILES.filter((name) => !(atHome && name.includes("/"))).map((name) => join(folder, name));
  for (const path of [...(agents ? [agents] : []), ...claudes.filter(isPresent)])
    collection.add({ path, owner: "project" });
  if (!atHome) await addRules(found, join(folder, ".claude/rules"), folder, "project");
}

function agentsFiles(folder: string): string[] {
  return ["AGENTS.override.md", "AGENTS.md"].map((name) => join(folder, name));
}

async function addRules(found: Gathering, rules: string, folder: string, owner: Owner): Promise<void> {
  const { reader, collection, scoped } = found;
  for (const path of markdownIn(reader, { path: rules, owner })) {
    const read = await reader.readDocument({ path, owner });
    if ("problem" in read) collection.refuse(path, read.problem);
    else {
      const rule = { name: reader.nameOf(path), source: { ...read, text: read.document.body } };
      const globs = read.document.list("paths", BETWEEN_GLOBS);
      if (globs.length > 0) scoped.push({ ...rule, folder, globs });
      else collection.take(rule.name, rule.source);
    }
  }
}
