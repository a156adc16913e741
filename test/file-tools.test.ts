import fs from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { machine } from "./support/cli.ts";
import { repository } from "./support/folders.ts";
import { modelServer } from "./support/model-server.ts";

const call = (name, args) => ({ calls: [{ name, arguments: args }] });
const finish = call("finish", { outcome: "completed", summary: "Done." });

async function inProject(files, script) {
  const model = await modelServer(script);
  return { sent: (index) => model.requests.at(index).raw, ...(await machine({ cwd: repository(files), model })) };
}

it("sends what a task mentions, and warns of what is missing", async () => {
  const { run, sent } = await inProject({ "my docs/план 1.md": "the-mentioned-text" }, [{ text: "Seen." }]);
  const { code, stderr } = await run(["ask", '@"my docs/план 1.md" @missing.ts a@b.example @types/node']);
  expect(code).toBe(0);
  expect(sent(0)).toContain("the-mentioned-text");
  expect(stderr.match(/\S+ is not attached/g)).toEqual(["@missing.ts is not attached"]);
});

it("searches, reads and edits a file in a legacy code page, with its folder's instructions", async () => {
  const source = (word) => iconv.encode(`// Проверка ${word}\r\nint check;\r\n`, "cp1251");
  const { run, sent, cwd } = await inProject(
    { "AGENTS.md": "root-instructions", "src/AGENTS.md": "nested-instructions", "src/a.c": source("пароля") },
    [
      call("search", { pattern: "int \\w+" }),
      call("read_file", { path: "src/a.c" }),
      call("edit_file", { path: "src/a.c", old_text: "пароля", new_text: "имени" }),
      finish,
    ],
  );
  expect((await run(["run", "Reword the comment"])).code).toBe(0);
  expect(sent(0)).toContain("root-instructions");
  expect(sent(1)).toContain("src/a.c:2:int check;");
  expect(sent(1)).not.toContain("nested-instructions");
  expect(sent(2)).toContain("nested-instructions");
  expect(fs.readFileSync(join(cwd, "src/a.c"))).toEqual(source("имени"));
});
