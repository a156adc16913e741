import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { project, webServer } from "../../test/support/file-tools.ts";
import { folder, git, put, repository, tree } from "../../test/support/folders.ts";
import { resolveMentions } from "./mentions.ts";

const PNG = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
const FILES = {
  "a.ts": "1\n2\n3\n4\n",
  "my docs/план 1.md": "plan",
  "app/(shop)/[id].tsx": "page",
  "é.md": "",
  "types/x": "",
};
const NOTHING = { attachments: [], warnings: [], seen: {} };

const resolve = (text, root, HOME = root) => resolveMentions(text, { root, env: { HOME, PATH: process.env.PATH } });

describe("paths", () => {
  it.each([
    ['@"my docs/план 1.md"', ["my docs/план 1.md"]],
    ["see @'my docs/план 1.md'.", ["my docs/план 1.md"]],
    ['see "@my docs/план 1.md" now', ["my docs/план 1.md"]],
    ["@“my docs/план 1.md”", ["my docs/план 1.md"]],
    ["@my\\ docs/план\\ 1.md, please", ["my docs/план 1.md"]],
    ["(@a.ts), @a.ts. @./a.ts's `@a.ts` **@a.ts**?", ["a.ts"]],
    ["请看@a.ts，谢谢", ["a.ts"]],
    ["@a.ts,@é.md", ["a.ts", "é.md"]],
    ["@é.md".normalize("NFD"), ["é.md"]],
    ["(see @app/(shop)/[id].tsx)", ["app/(shop)/[id].tsx"]],
    ["@~/a.ts", ["a.ts"]],
    ["@ROOT/a.ts", ["a.ts"]],
    ["@file://ROOT/my%20docs/план%201.md", ["my docs/план 1.md"]],
    ['@a.ts:2-3, @a.ts#L1-L2 @"a.ts":4 @a.ts:3:7', ["a.ts:2-3", "a.ts:1-2", "a.ts:4-4", "a.ts:3-3"]],
    ["@app and @types/.", ["app/", "types/"]],
  ])("%s attaches %j", async (text, names) => {
    const root = folder(FILES);
    const { attachments, warnings } = await resolve(text.replace("ROOT", root), root);
    expect({ names: attachments.map(({ name }) => name), warnings }).toEqual({ names, warnings: [] });
  });

  it.each([
    "a@b.example, me@a.ts and git@host:a.ts",
    "@types/node, @babel/core@7.1 and @john.doe",
    '@Component({}) @app.route("/a.ts") @pytest.fixture @param {string} @ @@ -1 +1 @@ @/',
    "```sh\ncurl -d @a.ts\n```",
    "run `curl -d @a.ts`",
    "replace logo.png and /nowhere/logo.png",
  ])("%j is plain text", async (text) => {
    expect(await resolve(text, folder({ ...FILES, "logo.png": PNG }))).toEqual(NOTHING);
  });

  it.each(["missing.ts", "./nope", "nope/", "app/nope", "a.ts.md"])("warns that @%s is missing", async (path) => {
    const warnings = [`@${path} is not attached: there is no such file or folder.`];
    expect(await resolve(`see @${path}.`, folder(FILES))).toEqual({ ...NOTHING, warnings });
  });

  it("attaches just the lines that are named", async () => {
    const { attachments, warnings } = await resolve("@a.ts:2-3 @a.ts:9-10", folder(FILES));
    expect(attachments[0].text).toMatch(/^2\n3\n\[Lines 2-3/);
    expect(warnings).toEqual(["@a.ts is not attached: a.ts (4 lines) ends before line 9."]);
  });

  it("warns of a file that is cut or binary", async () => {
    const root = folder({ long: "line\n".repeat(50_000), blob: Buffer.of(0, 1, 2) });
    const { attachments, warnings } = await resolve("@long @blob", root);
    expect(attachments[0].text.length).toBeLessThan(100_200);
    expect(warnings).toEqual([expect.stringContaining("only its start"), expect.stringContaining("neither text")]);
  });

  it("copes with a huge paste that is full of at signs, slashes and backticks", async () => {
    const root = folder(FILES);
    const text = `@a.ts ${" /a/b.png".repeat(50_000)} ${"@x,".repeat(100_000)} ${"`".repeat(200_000)}`;
    expect((await resolve(text, root)).attachments).toHaveLength(1);
  });
});

describe("consent", () => {
  it("takes a mention as consent for a secret or an outside file", async () => {
    const p = project({ ".env": "KEY=1" });
    const outside = folder({ log: "out" });
    const { attachments, seen } = await resolve(`@.env @${outside}/log`, p.root);
    expect(attachments.map(({ text }) => text)).toEqual(["KEY=1", "out"]);
    p.context.seen.set(".env", seen[".env"]);
    expect((await p.edit(".env", "1", "2")).ok).toBe(true);
  });

  it("gives no secret and no outside file through a folder or a link", async () => {
    const p = project({ "conf/.env": "hunter2", "conf/app.ini": "debug" });
    p.link("conf/notes", ".env");
    p.link("conf/far", join(folder({ f: "hunter2" }), "f"));
    const result = await resolve("@conf/ @conf/notes @conf/far", p.root);
    expect(result.attachments[0].text).toBe("conf/.env\nconf/app.ini\n\n==> conf/app.ini <==\ndebug");
    expect(result.warnings).toEqual([expect.stringContaining("is a link"), expect.stringContaining("is a link")]);
    expect(JSON.stringify(result)).not.toContain("hunter2");
  });
});

describe("images", () => {
  it("attaches a dropped image in each form that terminals paste", async () => {
    const file = join(folder({ "Shot at 9.41\u202fAM.PNG": PNG }), "Shot at 9.41\u202fAM.PNG");
    const image = {
      kind: "image",
      name: "Shot at 9.41\u202fAM.PNG",
      mediaType: "image/png",
      data: PNG.toString("base64"),
    };
    for (const pasted of [
      `'${file}'`,
      `"${file}"`,
      file.replaceAll(" ", "\\ "),
      file,
      pathToFileURL(file),
      `@"${file}"`,
    ]) {
      expect(await resolve(`what is ${pasted}?`, folder()), pasted).toEqual({ ...NOTHING, attachments: [image] });
    }
  });

  it("warns of one that is too large", async () => {
    const root = folder({ "a.png": PNG });
    fs.truncateSync(join(root, "a.png"), 11 * 1024 ** 2);
    expect((await resolve("@a.png", root)).warnings[0]).toContain("11 MB, and the limit is 10 MB");
  });
});

describe("@diff", () => {
  it("has staged, unstaged and new files, no secrets, and leaves .git as it was", async () => {
    const root = repository({ a: "old\n", b: "old\n", same: "same\n", ".env": "KEY=hunter1\n" });
    put(root, { a: "staged\n" });
    git(root, "add", "a");
    put(root, { b: "unstaged\n", same: "same\n", c: "fresh\n", ".env": "KEY=hunter2\n", "new.pem": "hunter3" });
    const before = tree(root);
    const [{ text }] = (await resolve("review @diff.", root)).attachments;
    expect(text).toMatch(/\+staged.*\+unstaged.*left out:\n\.env.*fresh/s);
    expect(text).not.toMatch(/hunter|same/);
    expect(tree(root)).toEqual(before);
  });

  it("works before the first commit, and warns without git", async () => {
    const root = folder({ a: "first\n" });
    expect((await resolve("@diff", root)).warnings[0]).toContain("not in a git repository");
    git(root, "init", "-q");
    git(root, "add", "a");
    expect((await resolve("@diff", root)).attachments[0].text).toContain("+first");
  });
});

it("attaches a web page, less the sentence's punctuation", async () => {
  const { url } = await webServer((request, response) =>
    response.writeHead(request.url === "/no" ? 404 : 200).end(request.url),
  );
  const { attachments, warnings } = await resolve(
    `(see @${url}/Set_(maths)?a=1). And @${url}/no, or ${url}/plain`,
    folder(),
  );
  expect(attachments.map(({ text }) => text)).toEqual(["/Set_(maths)?a=1"]);
  expect(warnings).toEqual([expect.stringContaining("404")]);
});
