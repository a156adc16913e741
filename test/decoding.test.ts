import { execFileSync } from "node:child_process";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, inject, test } from "vitest";
import { folder } from "./support/folders.ts";

const PLAN = "1. Добавить ограничение\n";
const REPORT_LOADED = `process.on("exit", () => {
  const loaded = (name) => Object.keys(require.cache).some((path) => path.includes(\`/node_modules/\${name}/\`));
  require("node:fs").writeSync(1, \`loaded: [\${["jschardet", "iconv-lite"].filter(loaded)}]\`);
});`;

test.each([
  ["utf8", "loaded: []"],
  ["cp866", "loaded: [jschardet,iconv-lite]"],
])("the built command and library read a %s plan, with %s", (encoding, loaded) => {
  const cwd = folder({
    "plan.md": iconv.encode(PLAN, encoding),
    "report.cjs": REPORT_LOADED,
    "library.mjs": `import { readFileSync } from "node:fs";
      import { parsePlan } from ${JSON.stringify(join(inject("dist"), "index.js"))};
      console.log(parsePlan(readFileSync("plan.md")).steps[0].title);`,
  });
  const env = { PATH: process.env.PATH, HOME: folder() };
  for (const program of [["library.mjs"], [join(inject("dist"), "waymark.cjs"), "show", "plan.md"]]) {
    const output = execFileSync(process.execPath, ["-r", "./report.cjs", ...program], {
      cwd,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
    expect(output).toContain("Добавить ограничение");
    expect(output).toContain(loaded);
  }
});
