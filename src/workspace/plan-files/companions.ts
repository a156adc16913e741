import fs from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { Layout } from "../files/access/layout.ts";
import { readContent } from "../files/content/text-file.ts";
import { FileError } from "../files/errors.ts";

type Companion = { path: string; text?: string };

/** Beside the plan's file, in any case, the most important first. */
const NAMES = `spec.md requirements.md bugfix.md proposal.md prd.md prd.txt design.md plan.md tasks.md
  data-model.md research.md quickstart.md`.split(/\s+/);
/** Beside a `tasks.md`: Spec Kit's contracts, and OpenSpec's changes to the specifications. */
const FOLDERS = ["contracts", "specs"];
/** A folder with more entries than this is only named. */
const MOST_IN_FOLDER = 24;

export function companionsOf(project: Layout, file: string, named: boolean): Companion[] {
  if (!isAbsolute(file)) return find(project, file);
  // Only a feature's own folder: a file among the downloads has neighbours that are nothing to do with it.
  if (!named || basename(file) !== "tasks.md") return [];
  const folder = dirname(file);
  const found = find(new Layout({ root: folder, env: project.env }), basename(file), true);
  return found.map((companion) => ({ ...companion, path: join(folder, companion.path) }));
}

function find(layout: Layout, file: string, inOwnFolder = false): Companion[] {
  const folder = dirname(file);
  const entries = (path: string, recursive = false): string[] =>
    unlessUnreadable(() => fs.readdirSync(layout.locate(path).source, { recursive, encoding: "utf8" }).sort()).map(
      (name) => join(path, name),
    );
  const among = (path: string): string[] => {
    const paths = entries(path);
    return NAMES.flatMap((name) => paths.filter((found) => basename(found).toLowerCase() === name));
  };
  const isFeature = basename(file) === "tasks.md" && (folder !== "." || inOwnFolder);
  const stem = basename(file).replace(/(-(implementation|plan))*\.md$/, "");
  const paths = [
    ...among(folder),
    ...[folder, join(folder, "../specs")].map((place) => join(place, `${stem}-design.md`)),
    ...(folder.endsWith(".taskmaster/tasks") ? among(join(folder, "../docs")) : []),
    ...(/(^|\/)specs\/[^/]+$/.test(folder) ? [join(folder, "../../.specify/memory/constitution.md")] : []),
  ];
  const inFolders = (isFeature ? FOLDERS : []).flatMap((name): Companion[] => {
    const inside = entries(join(folder, name), true);
    return inside.length > MOST_IN_FOLDER
      ? [{ path: `${join(folder, name)}/` }]
      : inside.flatMap((path) => read(layout, path));
  });
  return [...paths.filter((path) => path !== file).flatMap((path) => read(layout, path)), ...inFolders];
}

/** Nobody is asked for consent here, so a secret file is neither opened nor named. */
function read(layout: Layout, path: string): Companion[] {
  return unlessUnreadable(() => {
    const location = layout.locate(path);
    if (location.secret || layout.belongsToGit(location)) return [];
    const content = readContent(location.source);
    if (content.kind === "huge") return [{ path }];
    return content.kind === "text" && content.view.trim() ? [{ path, text: content.view }] : [];
  });
}

/** Most of what is looked for is not there, and a link may lead out of the project. */
function unlessUnreadable<Item>(look: () => Item[]): Item[] {
  try {
    return look();
  } catch (error) {
    if (error instanceof FileError || (error as NodeJS.ErrnoException).syscall) return [];
    throw error;
  }
}
