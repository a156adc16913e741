import { deflateSync } from "node:zlib";
import { compose, type FileChange, type Patch } from "../../../session/changes.ts";
import { readingContents } from "../store/contents.ts";
import type { ObjectStore } from "../store/object-store.ts";
import { gitMode, isLink, isUnkept, partsOf, type Version } from "../versions.ts";
import { quoted } from "./diff.ts";
import { hunks } from "./hunks.ts";

/** A file before or after its change. `mode` is git's, and is absent where the file is. */
interface Side {
  mode?: number;
  id: string;
  content: Buffer;
}

const ABSENT: Side = { id: "0".repeat(40), content: Buffer.alloc(0) };
const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** The first letter of a line of a binary patch says how many bytes it holds: A is 1, and z is 52. */
const LINE_LENGTHS = BASE85.slice(10, 62);

/** The changes in the form of `git diff --binary`. */
export function patch(store: ObjectStore, changes: FileChange[]): Promise<Patch> {
  return readingContents(store, async (read) => {
    const sideOf = async (version: Version | null): Promise<Side | undefined> => {
      if (version === null) return ABSENT;
      const { mode, id } = partsOf(version);
      const content = isUnkept(version) ? undefined : await read(version);
      return content && { mode: gitMode(mode), id, content };
    };
    const files: Buffer[] = [];
    const missing: string[] = [];
    for (const { path, before, after } of compose(changes)) {
      const [was, now] = [await sideOf(before), await sideOf(after)];
      if (was && now) files.push(filePatch(path, was, now));
      else missing.push(path);
    }
    return { bytes: Buffer.concat(files), missing };
  });
}

function filePatch(path: string, was: Side, now: Side): Buffer {
  // git cannot turn a file into a link, or back, in one change.
  if (was.mode && now.mode && isLink(was.mode) !== isLink(now.mode))
    return Buffer.concat([filePatch(path, was, ABSENT), filePatch(path, ABSENT, now)]);
  const [from, to] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const header = `diff --git ${from} ${to}\n${modeLines(was, now)}`;
  if (was.content.equals(now.content)) return Buffer.from(was.mode === now.mode ? "" : header);
  if (was.content.includes(0) || now.content.includes(0))
    return Buffer.from(`${header}index ${was.id}..${now.id}\nGIT binary patch\n${literal(now)}${literal(was)}`);
  // A tab marks the end of a name that has spaces.
  const name = (side: Side, text: string): string =>
    side.mode ? text + (text.includes(" ") ? "\t" : "") : "/dev/null";
  // In Latin-1 each byte is one character, so text in any encoding passes through unchanged.
  const body = Buffer.from(hunks(was.content.toString("latin1"), now.content.toString("latin1")), "latin1");
  return Buffer.concat([Buffer.from(`${header}--- ${name(was, from)}\n+++ ${name(now, to)}\n`), body]);
}

function modeLines(before: Side, after: Side): string {
  const [was, now] = [before.mode?.toString(8), after.mode?.toString(8)];
  if (!was) return `new file mode ${now}\n`;
  if (!now) return `deleted file mode ${was}\n`;
  return was === now ? "" : `old mode ${was}\nnew mode ${now}\n`;
}

/** A whole file, deflated and in git's base 85. */
function literal({ content }: Side): string {
  const packed = deflateSync(content);
  const lines = [`literal ${content.length}`];
  for (let start = 0; start < packed.length; start += LINE_LENGTHS.length) {
    const bytes = packed.subarray(start, start + LINE_LENGTHS.length);
    lines.push(LINE_LENGTHS.charAt(bytes.length - 1) + base85(bytes));
  }
  return `${lines.join("\n")}\n\n`;
}

function base85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const digits: string[] = [];
  for (let at = 0; at < padded.length; at += 4) {
    const word = padded.readUInt32BE(at);
    for (let power = 4; power >= 0; power--) digits.push(BASE85.charAt(Math.floor(word / 85 ** power) % 85));
  }
  return digits.join("");
}
