import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { transformSync } from "esbuild";
import { marked } from "marked";
import { afterAll, beforeAll, describe, expect, inject, it } from "vitest";
import { call, done, lastText, toolResults } from "./support/agents.ts";
import { launch, machine } from "./support/cli.ts";
import { put } from "./support/folders.ts";
import { modelServer } from "./support/model-server.ts";
import { postgresForFile } from "./support/postgres.ts";

const checkout = resolve(import.meta.dirname, "..");

/** For the example under each heading: what the model replies, and what the example must then print. */
const TRIALS = {
  "Plan, then apply": {
    script: [
      call("update_plan", { steps: [{ title: "Write it", check: "test -s CHANGELOG.md" }] }),
      call("write_file", { path: "CHANGELOG.md", content: "# Changes\n" }),
      done(),
    ],
    prints: /1\. \[ \] Write it.*About to write_file.*completed true .*CHANGELOG\.md/s,
  },
  Tools: {
    script: [
      call("get_stock", { item: "lamp" }),
      call("get_stock", { item: "sofa" }),
      (request) => ({ text: toolResults(request).join(" ") }),
    ],
    prints: /^\{"left":3\} .*We do not sell sofa\./,
  },
  Checks: {
    script: [
      call("search_tickets", { word: "export" }),
      (request) => done("Found them.", lastText(request)),
      done("Drafted.", "It is slow."),
      (request) => done("Drafted.", lastText(request).includes("Cite tickets") ? "It is slow (T-1)." : ""),
      done("Reported.", "Mend T-1 first."),
    ],
    prints: /^Mend T-1 first\. \[ false, true, false \]/,
  },
  Approval: {
    script: [call("refund", { order: "A-1" }), call("refund", { order: "B-2" }), done()],
    prints: /^Refunded A-1\ncompleted\n$/,
  },
  Amendments: {
    script: [call("update_plan", { steps: [], remove: ["s2"], reason: "The venue has one." }), done(), done()],
    prints: /^The venue has one\. \[ 'removed' \]\n1 user\n2 user\n3 model\n$/,
  },
  Rules: {
    script: [({ text }) => call("remember", { rule: /Quote .*/.exec(text)[0], about: "buyer@north.example" }), done()],
    prints: /^Quote prices in euros\. true\n$/,
  },
  "Stores and resuming": { script: [done(), done()], prints: /^paused\ncompleted\n$/ },
  Aborting: { script: [{ text: "Once upon", stall: true }, done()], prints: /^interrupted\ncompleted\n$/ },
  "Many sessions at once": {
    script: ({ text }) => ({ text: text.includes("charged") ? "billing" : "bug" }),
    prints: /^\[ 'bug', 'billing' \]\n$/,
  },
  "Testing with a scripted model": { script: [], prints: /^$/ },
  "Deploying on many machines": { script: [{ text: "Nothing." }], prints: /^Nothing\.\n\[\]\n$/ },
};

function examplesIn(page) {
  let heading = "";
  return marked.lexer(page).flatMap((token, index) => {
    if (token.type === "heading") heading = token.text;
    return token.type === "code" && token.lang === "ts" ? { heading, name: `example-${index}`, code: token.text } : [];
  });
}

const pages = ["library", "deploying"].map((name) => fs.readFileSync(join(checkout, `docs/${name}.md`), "utf8"));
const examples = examplesIn(pages.join("\n"));
const postgres = postgresForFile();
const consumer = fs.mkdtempSync(join(tmpdir(), "waymark-library-"));

/** The examples run on the built package, through its `exports`, as a user's program would. */
beforeAll(() => {
  put(consumer, {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({
      extends: join(checkout, "tsconfig.json"),
      compilerOptions: { paths: {} },
      include: ["*.ts"],
    }),
    "node_modules/waymark/package.json": fs.readFileSync(join(checkout, "package.json")),
  });
  for (const { name, code } of examples)
    put(consumer, { [`${name}.ts`]: code, [`${name}.js`]: transformSync(code, { loader: "ts" }).code });
  fs.symlinkSync(inject("dist"), join(consumer, "node_modules/waymark/dist"));
  for (const name of ["zod", "@types"])
    fs.symlinkSync(join(checkout, "node_modules", name), join(consumer, "node_modules", name));
});
afterAll(() => fs.rmSync(consumer, { recursive: true, force: true }));

describe("the examples of docs/library.md and docs/deploying.md", () => {
  it("pass a strict type check", async () => {
    const compiled = await launch(join(checkout, "node_modules/.bin/tsc"), [], { cwd: consumer }).ended;
    expect(compiled).toMatchObject({ code: 0, stdout: "" });
  });

  it("each have a trial", () => {
    expect(examples.map(({ heading }) => heading)).toEqual(Object.keys(TRIALS));
  });

  it.each(examples)("run as the page says: $heading", async ({ heading, name }) => {
    const { script, prints } = TRIALS[heading];
    const server = await modelServer(script, { models: ["qwen3.5"] });
    const { cwd, env } = await machine({
      env: { OLLAMA_HOST: server.via("ollama").options.baseUrl, DATABASE_URL: postgres.store() },
    });
    const ended = await launch(process.execPath, [join(consumer, `${name}.js`)], { cwd, env }).ended;
    expect(ended).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(prints) });
    expect(server.errors).toEqual([]);
  });
});
