import fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folder } from "../../../test/support/folders.ts";
import { isSecret } from "./access/secrets.ts";
import { hashFiles } from "./content/hashes.ts";
import { ProjectFiles } from "./index.ts";
import { pathFinder } from "./search/find.ts";

const open = (root) => new ProjectFiles({ root, state: folder(), env: {} });

it("describes the top of the tree, within a bound", async () => {
  const root = folder({ "README.md": "", "src/a": "", ".git/HEAD": "" });
  expect(await open(root).describe()).toMatch(/Top level: src\/, README.md$/);
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`file-${n}`, ""]));
  expect(await open(folder(many)).describe()).toMatch(/^.{400,550}and \d+ more$/s);
});

it("hashes files by their text, and never a secret or one outside the project", async () => {
  const root = folder({ lf: "a\n", crlf: "a\r\n", other: "b\n", blob: Buffer.of(0), ".env": "x" });
  const hashes = await hashFiles(root, ["lf", "crlf", "other", "blob", "nope", ".env", "../x"]);
  expect(hashes).toMatchObject({ crlf: hashes.lf, nope: "missing", ".env": "secret", "../x": "unreadable" });
  expect(new Set(Object.values(hashes)).size).toBe(6);
});

it("finds files and folders by a few of their letters", async () => {
  const find = pathFinder(
    folder({ ".gitignore": "dist", "dist/limit.js": "", "src/auth/limit.ts": "", "docs/План.md": "" }),
    {},
  );
  expect(await find("")).toEqual([".gitignore", "docs/", "src/", "docs/План.md", "src/auth/", "src/auth/limit.ts"]);
  expect(await find("aulim")).toEqual(["src/auth/limit.ts"]);
  expect(await find("план")).toEqual(["docs/План.md"]);
  expect(await find("src/", 2)).toEqual(["src/", "src/auth/"]);
});

it("knows secret files by name", () => {
  const secrets = [".env", "a/.ENV.local", "prod.env", "tls/site.key", "id_ed25519", ".ssh/work", ".aws/credentials"];
  const others = [".env.example", "sample.env", "env.ts", ".env/bin/python", "id_rsa.pub", "src/secrets.ts", "key.ts"];
  expect([...secrets, ...others].filter(isSecret)).toEqual(secrets);
});

it.each(["old", "new"])("does not save over what the user wrote to the %s file after it was read", async (path) => {
  const root = folder({ old: "text\n" });
  const beforeWrite = async () => fs.writeFileSync(join(root, path), "mine\n");
  const files = new ProjectFiles({ root, state: folder(), env: {}, beforeWrite });
  const location = files.layout.locate(path);
  const found = await files.read(location);
  await expect(files.save(location, "step\n", path === "old" ? found : undefined)).rejects.toThrow("has just changed");
  expect(fs.readFileSync(join(root, path), "utf8")).toBe("mine\n");
});
