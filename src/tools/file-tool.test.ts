import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { project, toolsIn } from "../../test/support/file-tools.ts";
import { folder, git, put, repository, tree } from "../../test/support/folders.ts";

describe("paths", () => {
  it("takes a path in any usual spelling", async () => {
    const p = project({ "src/é.ts": "found", "..notes": "found" });
    const alias = join(folder(), "alias");
    fs.symlinkSync(p.root, alias);
    const spellings = ["./src//é.ts", "src/../src/é.ts", "src/é.ts".normalize("NFD"), "..notes"];
    for (const path of [...spellings, join(p.root, "src/é.ts"), join(alias, "src/é.ts")]) {
      expect((await p.read(path)).text, path).toBe("found");
    }
  });

  it("stays inside the project, through links too", async () => {
    const around = folder({ "app/f": "", "app-two/f": "private" });
    const p = project(join(around, "app"));
    p.link("file", "../app-two/f");
    p.link("folder", join(around, "app-two"));
    p.link("dangling", "../app-two/new");
    p.link("chain", "folder/../app-two/new");
    const before = tree(around);
    for (const path of ["../app-two/f", join(around, "app-two/f"), "~/f", "file", "folder/a/b", "dangling", "chain"]) {
      for (const result of [
        await p.read(path),
        await p.write(path, "x"),
        await p.call("search", { pattern: "p", path }),
      ]) {
        expect(result, path).toMatchObject({ ok: false, text: expect.stringContaining("outside the project") });
      }
    }
    expect((await p.call("list_files", { glob: "folder/*" })).text).toContain("outside the project");
    expect((await p.call("search", { pattern: "private" })).text).toContain("No matches");
    expect(tree(around)).toEqual(before);
  });

  it("writes through a dangling link that stays inside", async () => {
    const p = project();
    p.link("latest", "logs/today");
    await p.write("latest", "x");
    expect(p.text("logs/today")).toBe("x");
  });

  it("names the cause for a path that cannot be", async () => {
    const p = project();
    p.link("loop", "loop");
    expect((await p.read("loop")).text).toContain("form a loop");
    expect((await p.read("a\0b")).text).toContain("NUL");
    expect((await p.write("x".repeat(300), "")).text).toContain("name is too long");
  });

  it("never writes in any .git", async () => {
    const p = project(repository({ f: "" }));
    put(p.root, { "module/.git": "gitdir: ../.git/modules/module\n" });
    p.link("hooks", ".git/hooks");
    const before = tree(p.root);
    for (const path of [
      ".git/config",
      ".GIT/config",
      "new/.git/HEAD",
      "module/.git",
      "hooks/pre-commit",
      ".g\u200cit/x",
    ]) {
      expect((await p.write(path, "x")).text, path).toContain("part of .git");
    }
    expect(tree(p.root)).toEqual(before);
    expect((await p.write(".github/.gitignore", "x")).ok).toBe(true);
  });

  it("never writes in a repository that is kept under another name", async () => {
    const root = folder();
    git(root, "init", "-q", "--separate-git-dir=.bare");
    expect((await project(root).write(".bare/config", "x")).text).toContain("part of .git");
  });

  it("keeps away from a state folder inside the project", async () => {
    const root = folder({ "state/log": "needle", f: "needle" });
    const p = project(root, { state: join(root, "state") });
    expect((await p.read("state/log")).text).toContain("state folder");
    expect((await p.write("state/new", "")).text).toContain("state folder");
    expect((await p.call("search", { pattern: "needle" })).text).toBe("f:1:needle");
    expect((await p.call("list_files")).text).toBe("f");
  });

  it("holds a write to the limits by both of its names", async () => {
    const p = project({ "src/a": "a", "lib/b": "b" }, { limits: [{ only: ["src/**"] }] });
    p.link("src/out", "../lib/b");
    p.link("lib/in", "../src/a");
    for (const path of ["lib/b", "src/../lib/b", "src/out", "lib/in"]) {
      expect((await p.write(path, "x")).text, path).toContain("only src/**");
    }
    expect((await p.write("src/a", "x")).ok).toBe(true);
    expect((await p.read("lib/b")).text).toBe("b");
  });
});

describe("secret files", () => {
  const files = { ".env": "KEY=hunter2\n", ".env.example": "KEY=\n" };

  it("asks before any tool opens one, through a link too", async () => {
    const p = project(files);
    p.link("notes.txt", ".env");
    for (const path of [".env", "notes.txt"]) {
      const results = [
        p.read(path),
        p.edit(path, "KEY=x", ""),
        p.write(path, ""),
        p.call("search", { pattern: "K", path }),
      ];
      for (const result of results) expect(await result).toEqual({ consent: { kind: "secret", path: ".env" } });
    }
    p.context.granted.secrets.push(".env");
    expect((await p.read("notes.txt")).text).toBe("KEY=hunter2\n");
  });

  it("leaves them out of a search, whatever its glob", async () => {
    const p = project(files);
    p.link("notes.txt", ".env");
    for (const glob of [undefined, ".env*", "**"]) {
      expect((await p.call("search", { pattern: "KEY", glob })).text).toBe(".env.example:1:KEY=");
    }
  });

  it("does not ask about one that the model wrote, until someone fills it in", async () => {
    const p = project();
    await p.write(".env", "KEY=\n");
    expect((await p.read(".env")).text).toBe("KEY=\n");
    put(p.root, files);
    expect((await p.read(".env")).consent.kind).toBe("secret");
  });
});

describe("in a copy", () => {
  it("works on the copy, and reads ignored files from the project", async () => {
    const main = project({ ".gitignore": "node_modules\n", "pkg/a": "old", gone: "", "node_modules/dep/i.js": "dep" });
    main.link("node_modules/pkg", "../pkg");
    const workspace = await main.workspace.copy();
    onTestFinished(() => workspace.close());
    const inCopy = toolsIn(workspace);
    fs.rmSync(join(workspace.dir, "gone"));
    await inCopy.edit(join(main.root, "pkg/a"), "old", "new");
    expect([main.text("pkg/a"), inCopy.text("pkg/a")]).toEqual(["old", "new"]);
    expect((await inCopy.read("node_modules/pkg/a")).text).toBe("new");
    expect((await inCopy.read("gone")).ok).toBe(false);
    expect((await inCopy.call("list_files")).text).toBe(".gitignore\npkg/a");
    expect((await inCopy.call("search", { pattern: "dep", path: "node_modules" })).text).toBe(
      "node_modules/dep/i.js:1:dep",
    );
    await inCopy.edit("node_modules/dep/i.js", "dep", "patched");
    expect((await inCopy.read("node_modules/dep/i.js")).text).toBe("patched");
    expect(main.text("node_modules/dep/i.js")).toBe("dep");
  });
});
