import { basename } from "node:path";
import type { Attachment } from "../../../session/commands.ts";
import { FileError } from "../errors.ts";
import { entryAt } from "../paths.ts";
import { readStart, sizeInWords } from "./text-file.ts";

type ImageFile = Omit<Extract<Attachment, { kind: "image" }>, "kind">;

const MAX_IMAGE_BYTES = 10 * 1024 * 1024;
const SIGNATURES: [ImageFile["mediaType"], RegExp][] = [
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

/** The image at a link-free path, if its first bytes are those of a kind that models take. Throws where it is too large. */
export function readImage(file: string): ImageFile | undefined {
  const entry = entryAt(file);
  if (!entry?.isFile()) return undefined;
  const start = readStart(file, 12).toString("latin1");
  const mediaType = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (!mediaType) return undefined;
  if (entry.size > MAX_IMAGE_BYTES) {
    throw new FileError(`the image has ${sizeInWords(entry.size)}, and the limit is ${sizeInWords(MAX_IMAGE_BYTES)}.`);
  }
  return { name: basename(file), mediaType, data: readStart(file, entry.size).toString("base64") };
}
