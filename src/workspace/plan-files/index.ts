import fs from "node:fs";
import { isAbsolute } from "node:path";
import type { PlanFiles } from "../../engine/ticks/port.ts";
import { messageOf } from "../../text/errors.ts";
import type { Layout } from "../files/access/layout.ts";
import { writeAtomic } from "../files/content/atomic.ts";
import { readContent } from "../files/content/text-file.ts";
import { causeOf } from "../files/errors.ts";
import { companionsOf } from "./companions.ts";

export function planFiles(layout: Layout, { state, guard }: { state: string; guard?(): Promise<void> }): PlanFiles {
  function rewrite(path: string, change: (text: string) => string): void {
    // A path in the project is followed only within it: a step could have made it a link.
    const file = isAbsolute(path) ? path : layout.locate(path).target;
    const old = readContent(file);
    if (old.kind !== "text") throw new Error(old.kind === "missing" ? "it is not there" : "it is not a text file");
    const text = change(old.raw);
    if (text === old.raw) return;
    // A rename would replace a read-only file without complaint.
    fs.accessSync(file, fs.constants.W_OK);
    const confirm = (): void => {
      const now = readContent(file);
      if (now.kind !== "text" || now.raw !== old.raw) throw new Error("it was being edited");
    };
    writeAtomic(file, old.codec.encode(text), { state, confirm });
  }

  return {
    companions: (path, named) => companionsOf(layout, path, named),
    async rewrite(path, change): Promise<void> {
      await guard?.();
      try {
        rewrite(path, change);
      } catch (error) {
        throw new Error(causeOf(error) ?? messageOf(error));
      }
    },
  };
}
