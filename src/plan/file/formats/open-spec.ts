import type { Page } from "../reading/markdown/block.ts";
import { boxSpans } from "../reading/markdown/boxes.ts";
import { underHeadings } from "../reading/markdown/spans.ts";
import type { Format } from "./format.ts";

/** `tasks.md`: `## 1. Group` over `- [ ] 1.1 Task`. OpenSpec counts every box as work, under whatever heading. */
export const openSpec: Format = {
  name: "OpenSpec",
  place: /(?:^|\/)openspec\/changes\/.*\/tasks\.md$/,
  hasMarks,
  spans: ({ lines, blocks }) => underHeadings(boxSpans(lines), blocks, ({ level }) => level === 2),
  dash: "unknown",
};

function hasMarks({ blocks }: Page): boolean {
  return blocks.some(({ heading, marker }, index) => {
    const next = blocks[index + 1]?.marker;
    const isGroup = heading?.level === 2 && marker?.style === "number";
    return isGroup && next?.style === "box" && next.count === `${marker.count}.1`;
  });
}
