import { expect, it } from "vitest";
import { levelOf } from "./file-tree.ts";

const filesIn = (folder, amount) => Array.from({ length: amount }, (_, index) => ({ path: `${folder}${index}.ts` }));

function names(files) {
  const { folders, loose } = levelOf(files);
  return [...folders.map(({ path, files }) => `${path} ${files.length}`), ...loose.map(({ path }) => path)];
}

it("folds the large folders of a long list, each under the whole path that its files share", () => {
  const files = [
    ...filesIn("app/gen/a/", 20),
    ...filesIn("app/gen/ab/", 6),
    ...filesIn("app/ui/", 1),
    ...filesIn("app/", 1),
  ];
  expect(names(files)).toEqual(["app/gen/ 26", "app/ui/0.ts", "app/0.ts"]);
  expect(names(files.slice(0, 26))).toEqual(["app/gen/a/ 20", "app/gen/ab/ 6"]);
});

it("folds neither a short list, nor the folder that holds all the files", () => {
  expect(levelOf([...filesIn("a/", 10), ...filesIn("b/", 10)]).folders).toEqual([]);
  expect(levelOf(filesIn("a/b/", 500)).loose).toHaveLength(500);
});
