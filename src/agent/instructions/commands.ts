import { parseCustomCall } from "../../present/slash-commands.ts";
import type { Attachment } from "../../session/commands.ts";
import { WaymarkError } from "../../text/errors.ts";
import { clip, count, figure } from "../../text/text.ts";
import type { CustomCommand } from "../api.ts";
import { type Entry, findCommands } from "./catalog.ts";
import { importsIn } from "./imports.ts";
import type { Reader } from "./reader.ts";
import { filledIn, instructionsOf } from "./template.ts";

/** Of a command with its arguments, and of the files that it attaches, in characters. */
const MAX_LENGTH = 200_000;
const LONGEST_MEANING = 4000;

export interface Expansion {
  attachments: Attachment[];
  warnings: string[];
  /** What the call asks for, to a reader who lacks its file. */
  meaning?: string;
}

/** A broken one is listed with its fault as its description, so that the faces know the name and show the cause. */
export async function listCommands(reader: Reader | undefined): Promise<CustomCommand[]> {
  if (!reader) return [];
  const { entries, broken } = await findCommands(reader);
  const all: CustomCommand[] = [
    ...entries.map(({ name, description, hint, file }) => ({ name, description, hint, file })),
    ...broken.toReversed().map(({ name, warning, file }) => ({ name, description: warning, file, broken: true })),
  ];
  return [...new Map(all.map((command) => [command.name, command])).values()].sort((a, b) =>
    a.name < b.name ? -1 : 1,
  );
}

/** What a message that calls a custom command attaches. Any other message attaches nothing, and stays text. */
export async function expandCommand(reader: Reader | undefined, text: string, session: string): Promise<Expansion> {
  const call = parseCustomCall(text);
  if (!reader || !call) return { attachments: [], warnings: [] };
  const { entries, broken } = await findCommands(reader);
  // Another file of the same name must not stand in for the one that the user meant.
  const unusable = broken.find(({ name }) => name === call.name);
  if (unusable) throw new WaymarkError("invalid", unusable.warning);
  const entry = entries.find(({ name }) => name === call.name);
  if (!entry) return { attachments: [], warnings: [] };
  const values = { root: reader.places.root, session, words: call.words };
  const body = instructionsOf(entry, values);
  if (body.length > MAX_LENGTH) {
    const size = `${count(body.length, "character")}, and the limit is ${figure(MAX_LENGTH)}`;
    throw new WaymarkError("invalid", `With its arguments, ${entry.file} has ${size}.`);
  }
  const files = namedFiles(reader, entry, body, call.words);
  const heading = `The user's message calls the ${entry.kind} /${entry.name}. This is what they ask of you:`;
  const own: Attachment = { kind: "text", name: entry.file, text: `${heading}\n\n${body}` };
  // A skill's body is of little use without its folder.
  const meaning = clip((entry.kind === "command" && filledIn(entry, values)) || entry.description, LONGEST_MEANING);
  return { ...files, attachments: [own, ...files.attachments], meaning };
}

/** The user did not type these `@` paths, so they are imports, and carry none of a mention's consent. */
function namedFiles(reader: Reader, { kind, file, folder, owner }: Entry, body: string, typed: string): Expansion {
  const { root, home } = reader.places;
  const result: Expansion = { attachments: [], warnings: [] };
  const mentioned = importsIn(typed, [root], home).map(({ written }) => written);
  let room = MAX_LENGTH;
  for (const { written, path } of importsIn(body, kind === "skill" ? [folder, root] : [root, folder], home)) {
    if (mentioned.includes(written)) continue;
    const name = reader.nameOf(path);
    const source = reader.read({ path, owner });
    if ("text" in source && source.text.length <= room) {
      room -= source.text.length;
      result.attachments.push({ kind: "text", name, text: source.text });
    } else {
      const problem = "problem" in source ? source.problem : "is too long";
      result.warnings.push(`${name}, which ${file} names, ${problem}, so it is not attached.`);
    }
  }
  return result;
}
