import * as z from "zod";
import { withLines } from "../session/seen.ts";
import { readImage } from "../workspace/files/content/image.ts";
import { shownText } from "../workspace/files/content/notebook.ts";
import { countLines, readPageWithin } from "../workspace/files/content/page.ts";
import { sizeInWords } from "../workspace/files/content/text-file.ts";
import { consentFor, fileTool } from "./file-tool.ts";

export const readFileTool = fileTool({
  name: "read_file",
  description: "Read a text file or an image. For a part, give offset (first line, from 1) and limit (lines).",
  effect: "lookup",
  args: z.object({ path: z.string().min(1), offset: z.int().min(0).optional(), limit: z.int().min(1).optional() }),
  async prepare({ path, offset, limit }, files, context) {
    const location = files.layout.locate(path);
    return {
      consent: await consentFor(location, files, context),
      async run() {
        const content = await files.read(location);
        const image = content.kind === "binary" && readImage(location.source);
        if (image) return { ok: true, text: `${path} is an image (${sizeInWords(content.size)}).`, images: [image] };
        // The line after the last is where paging ends. One beyond that is made up.
        const madeUp =
          content.kind === "text" && offset !== undefined && offset > countLines(shownText(path, content.view)) + 1;
        const { text, shown, images } = await readPageWithin(context.room, path, content, {
          offset: madeUp ? undefined : offset,
          limit,
          signal: context.signal,
        });
        if (content.kind !== "text") return { ok: true, text };
        const seen = withLines(context.seen.get(location.path), content.hash, shown);
        const remark = madeUp ? `[There is no line ${offset}, so this is from the start.]\n` : "";
        return { ok: true, text: remark + text, ...(images && { images }), seen: { [location.path]: seen } };
      },
    };
  },
});
