import { expect, it } from "vitest";
import { tokenize } from "./tokenize.ts";

const lastInline = (text) => tokenize(text).at(-1).tokens.at(-1).type;

it("finds emphasis at the end of a long document", () => {
  expect(lastInline(`${"Some **bold** and _slanted_ words. ".repeat(20).concat("\n\n").repeat(100)}**end**`)).toBe(
    "strong",
  );
});

it("stops looking for emphasis in a flood of unmatched marks", () => {
  expect(lastInline(`${"**a* ".repeat(4000)}\n\n**end**`)).toBe("text");
});
