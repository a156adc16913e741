import { join, resolve } from "node:path";
import * as z from "zod";
import { zodTool } from "../../engine/calls/define-tool.ts";
import type { Tool } from "../../engine/ports.ts";
import { UTF8 } from "../../workspace/files/content/codec.ts";
import { readPageWithin } from "../../workspace/files/content/page.ts";
import { type Content, readContent, textFile } from "../../workspace/files/content/text-file.ts";
import { FileError } from "../../workspace/files/errors.ts";
import { entryAt, within } from "../../workspace/files/paths.ts";
import { statOf } from "../../workspace/shell/paths.ts";
import type { Entry } from "./catalog.ts";
import type { Reader } from "./reader.ts";
import { skillLine } from "./skill-list.ts";
import { instructionsOf } from "./template.ts";
import { namesIn } from "./walk.ts";

const MOST_FILES = 60;
const MOST_FOUND = 20;

const args = z.object({
  name: z.string().optional(),
  file: z.string().optional(),
  search: z.string().optional(),
  offset: z.int().min(0).optional(),
});

/** The way to a skill's instructions and files, which may lie outside the project. */
export function skillTool(name: string, reader: Reader, skills: Entry[]): Tool {
  return zodTool({
    name,
    description:
      "Get a skill's instructions by its name. Add file for one of its files, and offset (a line) to read on. With no name, list the skills, or those that match search.",
    effect: "lookup",
    args,
    prepare: async (given, { room, signal, session }) => ({
      async run() {
        try {
          const content = given.name
            ? contentOf(reader, skills, given, session)
            : asContent(list(skills, given.search));
          const label = given.file || given.name || "The list";
          return {
            ok: true,
            text: (await readPageWithin(room, label, content, { offset: given.offset, signal })).text,
          };
        } catch (error) {
          if (error instanceof FileError) return { ok: false, text: error.message };
          throw error;
        }
      },
    }),
  });
}

function contentOf(
  reader: Reader,
  skills: Entry[],
  { name = "", file }: z.output<typeof args>,
  session: string,
): Content {
  const skill = skills.find((other) => other.name === name.replace(/^\//, "").normalize().toLowerCase());
  if (!skill) throw new FileError(`There is no skill named ${name}. ${list(skills, name)}`);
  const path = file ? fileOf(reader, skill, file) : skill.path;
  if (path !== skill.path) return readContent(path);
  if (!skill.forModel) throw new FileError(`Only the user can start this skill, by sending /${skill.name}.`);
  const files = filesIn(skill.folder).filter((other) => !/^skill\.md$/i.test(other));
  const shown = files.slice(0, MOST_FILES).join(", ") + (files.length > MOST_FILES ? ", and more" : "");
  const text = instructionsOf(skill, { root: reader.places.root, session });
  return asContent(files.length > 0 ? `${text}\n\nThe skill's files: ${shown}` : text);
}

function fileOf(reader: Reader, { name, folder, owner }: Entry, file: string): string {
  const place = { path: resolve(folder, file), owner };
  const refusal = reader.refusalOf(place);
  if (refusal) throw new FileError(`${file} ${refusal.problem}, so it is not read.`);
  const { path } = reader.resolve(place);
  if (within(folder, path) === undefined) throw new FileError(`${file} is outside the folder of the skill ${name}.`);
  if (!statOf(path)?.isFile()) throw new FileError(`The skill ${name} has no file ${file}.`);
  return path;
}

/** Shallowest first. Links to folders are not entered. */
function filesIn(folder: string): string[] {
  const paths = namesIn(folder);
  const files: string[] = [];
  for (const path of paths) {
    if (files.length > MOST_FILES) break;
    if (entryAt(join(folder, path))?.isDirectory())
      paths.push(...namesIn(join(folder, path)).map((name) => `${path}/${name}`));
    else files.push(path);
  }
  return files;
}

/** All the skills that the model may use, or those that have the most of these words. */
function list(skills: Entry[], search = ""): string {
  const words = search.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const lines = skills.filter(({ forModel }) => forModel).map((skill) => skillLine(skill));
  if (words.length === 0) return lines.join("\n") || "There are no skills for you to use.";
  const best = lines
    .map((line) => ({ line, score: words.filter((word) => line.toLowerCase().includes(word)).length }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_FOUND);
  if (best.length === 0) return "No skill matches. With no arguments, this tool lists them all.";
  return ["The closest:", ...best.map(({ line }) => line)].join("\n");
}

function asContent(text: string): Content {
  return textFile(text, UTF8);
}
