import type { Page } from "../reading/markdown/block.ts";
import type { Span } from "../reading/markdown/spans.ts";
import { claudeCode } from "./claude-code.ts";
import { cursor } from "./cursor.ts";
import { execPlan } from "./exec-plan.ts";
import type { Format } from "./format.ts";
import { kiro } from "./kiro.ts";
import { openSpec } from "./open-spec.ts";
import { specKit } from "./spec-kit.ts";
import { superpowers } from "./superpowers.ts";

/** Those with the most telling marks come first. */
const FORMATS = [cursor, execPlan, specKit, kiro, superpowers, openSpec];

/** The first format that finds steps, by place and then by marks. Claude Code's folder also holds other tools' plans. */
export function recognise(page: Page, path = ""): { format: Format; spans: Span[] } | undefined {
  const place = path.replaceAll("\\", "/");
  const candidates = [
    ...FORMATS.filter((format) => format.place.test(place)),
    ...FORMATS.filter((format) => format.hasMarks(page)),
    ...(claudeCode.place.test(place) || claudeCode.hasMarks(page) ? [claudeCode] : []),
  ];
  for (const format of candidates) {
    const spans = format.spans(page);
    if (spans.length > 0) return { format, spans };
  }
  return undefined;
}
