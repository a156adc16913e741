import { expect, it } from "vitest";
import { project } from "../../../../test/support/file-tools.ts";

const PICTURE = "iVBORw0KGgo".repeat(100);
const cells = [
  { cell_type: "markdown", source: `# Sales ![](data:image/png;base64,${PICTURE})` },
  {
    cell_type: "code",
    source: ['name = "да"\n', "print(name)"],
    outputs: [
      { output_type: "stream", text: ["print(name)\n"] },
      { output_type: "display_data", data: { "image/png": `${PICTURE}\n`, "text/plain": ["<Figure>"] } },
      { output_type: "error", traceback: ["\u001b[31mKeyError\u001b[0m"] },
    ],
  },
];
const NOTEBOOK = JSON.stringify({ cells, metadata: { scale: 7 }, nbformat: 4 }, null, 1).replace(": 7", ": 7.0");

it("shows a notebook as its cells, with its pictures as images", async () => {
  const { text, images } = await project({ "a.ipynb": NOTEBOOK }).read("a.ipynb");
  expect(text.split("\n")).toEqual([
    ...["[cell 1: markdown]", "# Sales ![](data:image/png;base64,…)", "[cell 2: code]", 'name = "да"', "print(name)"],
    ...["[output]", "print(name)", "[output]", "[picture 1]", "[output]", "KeyError"],
  ]);
  expect(images).toEqual([{ name: "picture 1", mediaType: "image/png", data: PICTURE }]);
});

it.each(["\n", "\r\n"])("edits the text of a cell as it was shown, and keeps every other byte (%j)", async (end) => {
  const p = project({ "a.ipynb": NOTEBOOK.replaceAll("\n", end) });
  expect((await p.edit("a.ipynb", "print(name)", 'print("$&")\ndone()')).text).toBe("Edited a.ipynb in 1 cell.");
  const expected = NOTEBOOK.replace('"print(name)"', () => '"print(\\"$&\\")\\n",\n    "done()"');
  expect(p.text("a.ipynb")).toBe(expected.replaceAll("\n", end));
});

it("refuses an ambiguous edit, takes one that quotes the JSON, and shows a broken notebook as it is", async () => {
  const p = project({ "a.ipynb": NOTEBOOK, "b.ipynb": "<<<<<<< ours\n{" });
  expect((await p.edit("a.ipynb", "name", "title")).text).toContain("matches 2 times");
  expect((await p.edit("a.ipynb", '"nbformat": 4', '"nbformat": 5')).ok).toBe(true);
  expect((await p.read("b.ipynb")).text).toBe("<<<<<<< ours\n{");
});
