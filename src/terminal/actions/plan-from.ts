import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { decodeText } from "../../text/decode.ts";
import { WaymarkError } from "../../text/errors.ts";
import type { Ui } from "../ui.ts";

const LARGEST_BYTES = 5_000_000;

/** `/from FILE [WORDS]`. The file may have the `@` that completes paths, and quotes around a name with spaces. */
export async function planFrom(ui: Ui, argument = ""): Promise<void> {
  const [, quoted, bare, words = ""] = /^@?(?:"([^"]+)"|(\S+))\s*(.*)$/s.exec(argument) ?? [];
  const name = quoted ?? bare ?? "";
  const path = resolve(name);
  const entry = await stat(path).catch(() => undefined);
  if (!entry?.isFile()) throw new WaymarkError("not_found", `There is no file ${name}.`);
  const text = entry.size <= LARGEST_BYTES ? decodeText(await readFile(path)) : undefined;
  if (text === undefined) throw new WaymarkError("invalid", `${name} is not a text file of at most 5 MB.`);
  if (ui.thread.view.running) throw new WaymarkError("refused", "The session is running. Pause it first.");
  if (ui.thread.id) await ui.open();
  await ui.thread.send({ type: "message", text: words, from: { text, path } });
}
