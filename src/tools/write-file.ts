import * as z from "zod";
import type { ToolContext } from "../engine/ports.ts";
import { linesSeen } from "../session/seen.ts";
import { count } from "../text/text.ts";
import type { Location } from "../workspace/files/access/layout.ts";
import { findElision } from "../workspace/files/content/elision.ts";
import { countLines } from "../workspace/files/content/page.ts";
import { notText, type TextFile } from "../workspace/files/content/text-file.ts";
import { rewritten, viewOf } from "../workspace/files/content/view.ts";
import { FileError } from "../workspace/files/errors.ts";
import { consentFor, fileTool, locateWritable, refuseIfChanged } from "./file-tool.ts";

/** A file up to this size may be replaced unread. */
const SMALL = { lines: 50, characters: 4000 };

export const writeFileTool = fileTool({
  name: "write_file",
  description: "Create a file, with its folders, or replace all of its content.",
  effect: "change",
  args: z.object({ path: z.string().min(1), content: z.string() }),
  async prepare({ path, content }, files, context) {
    const location = locateWritable(path, files, context);
    return {
      consent: await consentFor(location, files, context),
      writes: [location.path],
      async run() {
        const found = await files.read(location);
        if (found.kind !== "text" && found.kind !== "missing") throw notText(path, found);
        const old = found.kind === "text" ? found : undefined;
        if (old) {
          refuseIfChanged(location, old, context);
          refuseIfUnread(location, old, context);
          refuseIfElided(location, old, content);
        }
        const { hash } = await files.save(location, rewritten(old ?? { raw: "", view: "" }, content), old);
        return {
          ok: true,
          text: `${old ? "Replaced" : "Created"} ${location.given}.`,
          seen: { [location.path]: hash },
        };
      },
    };
  },
});

function refuseIfUnread({ given, path }: Location, { view, hash }: TextFile, { seen }: ToolContext): void {
  const lines = countLines(view);
  const read = linesSeen(seen.get(path), hash);
  if (read >= lines || (lines <= SMALL.lines && view.length <= SMALL.characters)) return;
  const [what, how] =
    read === 0
      ? ["not read it in this conversation", "Read it"]
      : [`read only the first ${read}`, `Read on with offset ${read + 1}`];
  throw new FileError(
    `${given} has ${count(lines, "line")} and you have ${what}, so it was not replaced. ${how} first, or change a part with edit_file. To discard it unread, delete it with run_command.`,
  );
}

function refuseIfElided({ given }: Location, { view }: TextFile, content: string): void {
  const elision = findElision(view, viewOf(content));
  if (!elision) return;
  const { placeholder, first, last } = elision;
  throw new FileError(
    `${given} was not replaced, because lines ${first}-${last} would be lost and ${JSON.stringify(placeholder)} seems to stand for them. Send the whole content, or change a part with edit_file. If those lines are to go, write the file without that line, and add it afterwards.`,
  );
}
