import { expect, it } from "vitest";
import { scanMentions } from "./scan.ts";

it.each(["docs/", "документы/", "./notes", "./заметки", "src/notes", "src/笔记"])(
  "takes @%s for a path although it is missing, so that the user is warned",
  (path) => {
    expect(scanMentions(`See @${path}`, (other) => other === "src/")).toMatchObject([{ kind: "path", path }]);
  },
);
