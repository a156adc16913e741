import { boxesOfSection } from "../reading/markdown/boxes.ts";
import type { Format } from "./format.ts";

const PROGRESS = /^(?:\d+\.\s)?\W{0,4}progress(?: log| checklist)?\W*(?:\(.*\))?$/i;
const LIVING_SECTION = /big picture|surprises (?:&|and) discoveries|decision log|outcomes (?:&|and) retrospective/i;

/** Its one checklist is `## Progress`. The milestones and the plan of work describe the same work, and become notes. */
export const execPlan: Format = {
  name: "Codex ExecPlan",
  place: /(?:^|\/)\.agents?\/|exec[-_]?plan/i,
  hasMarks: (page) => page.blocks.some(({ heading }) => LIVING_SECTION.test(heading?.text ?? "")),
  spans: (page) => boxesOfSection(page, PROGRESS),
  dash: "unknown",
};
