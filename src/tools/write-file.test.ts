import { describe, expect, it } from "vitest";
import { call, done, lastText, scriptedSession } from "../../test/support/agents.ts";
import { project } from "../../test/support/file-tools.ts";
import { folder } from "../../test/support/folders.ts";

const lines = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => `const v${from + n} = 0;\n`).join("");
const long = lines(1, 200);

describe("a long file is replaced only once it has been read", () => {
  it("to its end, with no gap", async () => {
    const p = project({ f: long });
    expect((await p.write("f", "new")).text).toMatch(/200 lines and you have not read it/);
    await p.read("f", { limit: 10 });
    await p.read("f", { offset: 150 });
    expect((await p.write("f", "new")).text).toMatch(/only the first 10.*offset 11/);
    expect(p.text("f")).toBe(long);

    await p.read("f", { offset: 11 });
    await p.edit("f", "v7 ", "w7 ");
    expect((await p.write("f", "new")).text).toBe("Replaced f.");
  });

  it("which an edit does not stand for", async () => {
    const p = project({ f: long });
    expect((await p.edit("f", "v7 ", "w7 ")).ok).toBe(true);
    expect((await p.write("f", "new")).ok).toBe(false);
  });

  it("unless it is small, or the model's own", async () => {
    const p = project({ small: lines(1, 50), wide: "x".repeat(5000) });
    const results = [];
    for (const path of ["small", "new", "new", "wide"]) results.push((await p.write(path, long)).ok);
    expect(results).toEqual([true, true, true, false]);
  });

  it("in the present conversation, or in an attachment", async () => {
    const write = call("write_file", { path: "f.js", content: "new" });
    const script = [
      call("read_file", { path: "f.js" }),
      { text: "Seen." },
      write,
      done(),
      write,
      done(),
      write,
      done(),
    ];
    const { session, model } = await scriptedSession(script, { project: folder({ "f.js": long }) });
    await session.plan("Look").result;
    for (const text of ["Replace it", "Replace @f.js:1-5", "Replace @f.js"]) await session.run(text).result;
    expect([3, 5, 7].map((index) => lastText(model.requests[index]))).toEqual([
      expect.stringContaining("not read it"),
      expect.stringContaining("only the first 5"),
      "Replaced f.js.",
    ]);
  });
});

describe("a rewrite of a file that was read", () => {
  async function rewrite(content, was = long) {
    const p = project({ f: was });
    await p.read("f");
    return { ...(await p.write("f", content)), kept: p.text("f") === was };
  }

  it.each([
    "… rest unchanged",
    "// ... existing code ...",
    "  # остальное без изменений",
    "/* 其余代码不变 */",
    "<!-- resto sin cambios -->",
    "{/* unverändert */}",
    "(le reste est inchangé)",
    "（以下省略）",
    "Остальное без изменений...",
    "...",
  ])("is refused where %s stands for 100 lines", async (remark) => {
    const refusal = (range) => ({
      ok: false,
      kept: true,
      text: expect.stringContaining(`lines ${range} would be lost`),
    });
    expect(await rewrite(`${lines(1, 50)}let changed;\n${remark}\n${lines(151, 200)}`)).toMatchObject(
      refusal("51-150"),
    );
    expect(await rewrite(`${lines(1, 100)}${remark}\n`)).toMatchObject(refusal("101-200"));
  });

  it("is refused where the lost lines are all alike", async () => {
    expect((await rewrite("x\n// ...\n", "x\n".repeat(200))).ok).toBe(false);
  });

  it.each([
    ["drops lines", lines(1, 100)],
    ["puts code in their place", `${lines(1, 100)}const all = [\n...values,\n];\nconsole.log("Loading...");\n`],
    ["adds a comment and drops little", `${lines(1, 100)}// ... and so on\n${lines(105, 200)}`],
    ["moves lines", `${lines(1, 50)}// Moved ...\n${lines(151, 200)}${lines(51, 150)}`],
    ["is new and shorter", `// A new start\n${lines(301, 320)}`],
  ])("is written where it %s", async (_, content) => {
    expect(await rewrite(content)).toMatchObject({ ok: true, kept: false });
  });
});
