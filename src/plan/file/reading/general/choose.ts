import type { Block } from "../markdown/block.ts";
import type { Section } from "../markdown/outline.ts";
import { namesOrder, namesProgress, STEP_WORD } from "../markdown/words.ts";
import {
  boxesUnder,
  bulletsIn,
  evenPhases,
  hasStepsHeading,
  isBox,
  isLabelled,
  isPhase,
  labelled,
  listIn,
  looseListIn,
  stepsOfPart,
  stepsUnder,
} from "./lists.ts";

/** The evidence that a series is the plan's steps, weakest first. Only the series with the strongest evidence are taken. */
const EVIDENCE = [
  "list in background",
  "list for later",
  "table or letters",
  "bullets of a plan",
  "list",
  "list of a plan",
  "list of an order",
  "boxes of progress",
  "numbered headings",
  "bullets of steps",
  "list of steps",
  "labels",
] as const;

interface Series {
  evidence: (typeof EVIDENCE)[number];
  starts: Block[];
}

export interface Choice {
  /** The blocks at which steps start, in order. */
  starts: Block[];
  /** Whether the author called them steps, or numbered them as headings. */
  sure: boolean;
  /** Whether a list was taken only for want of a better one. */
  weak: boolean;
  /** The first blocks of the other lists that could have been meant. */
  rivals: Block[];
}

/** `title` is the document's heading, which says nothing of its parts. */
export function chooseSteps(root: Section, title: Block | undefined): Choice {
  const found = seriesIn(root, title).filter(({ starts }) => starts.length > 0);
  const rank = ({ evidence }: Series): number => EVIDENCE.indexOf(evidence);
  const best = found.reduce((most, series) => Math.max(most, rank(series)), 0);
  if (EVIDENCE[best] === "list in background" && hasStepsHeading(root))
    return { starts: [], sure: false, weak: false, rivals: [] };
  const chosen = found.flatMap((series) => (rank(series) === best ? series.starts : []));
  // A checklist goes on under any heading that is not an aside.
  const isChecklist = chosen.length > 0 && chosen.every(isBox);
  const starts = [...new Set(isChecklist ? [...chosen, ...boxesUnder(root, title)] : evenPhases(root, chosen))];
  return {
    starts: starts.sort((a, b) => a.line.number - b.line.number),
    sure: best >= EVIDENCE.indexOf("numbered headings"),
    weak: !isChecklist && best < EVIDENCE.indexOf("list of a plan"),
    rivals: found.flatMap((series) => (rank(series) >= EVIDENCE.indexOf("list") ? series.starts.slice(0, 1) : [])),
  };
}

function seriesIn(section: Section, title: Block | undefined): Series[] {
  const { head } = section;
  const isTitle = !head || head.line === title?.line;
  const role = isTitle ? "other" : head.heading.role;
  if (role === "aside") return [];
  // A numbered heading over phases is a chapter.
  if (role === "step" && !section.parts.some(isPhase))
    return [
      {
        evidence: STEP_WORD.test(head?.marker?.word ?? "") ? "labels" : "numbered headings",
        starts: stepsOfPart(section),
      },
    ];
  if (role === "phase") return [{ evidence: "labels", starts: stepsOfPart(section) }];

  const inner = section.parts.flatMap((part) => seriesIn(part, title));
  const labels: Series = { evidence: "labels", starts: labelled(section) };
  if (labels.starts.length > 1) return [labels, ...inner.filter(({ evidence }) => evidence === "labels")];
  const list = listIn(section);
  if (!isTitle && list.length > 1 && namesOrder(head.heading.text))
    return [{ evidence: "list of an order", starts: list }, ...inner];
  switch (role) {
    case "steps":
    case "plan": {
      const starts = stepsUnder(section);
      const weak = starts.every(({ marker }) => marker?.style === "bullet");
      const evidence = `${weak ? "bullets" : "list"} of ${role === "steps" ? "steps" : "a plan"}` as const;
      return [{ evidence: starts.some(isLabelled) && starts.length > 1 ? "labels" : evidence, starts }, ...inner];
    }
    case "later":
      return [{ evidence: "list for later", starts: stepsUnder(section) }, ...inner];
    case "background":
      return [{ evidence: "list in background", starts: list }, ...inner];
    case "step":
    case "other": {
      const ofPlan = head?.heading.role === "plan" || head?.heading.role === "steps";
      const onlyBullets = isTitle && section.parts.length === 0;
      return [
        { evidence: "list", starts: list },
        { evidence: "boxes of progress", starts: namesProgress(head?.heading.text ?? "") ? boxesUnder(section) : [] },
        { evidence: "table or letters", starts: looseListIn(section) },
        {
          evidence: ofPlan ? "bullets of a plan" : "list in background",
          starts: ofPlan || onlyBullets ? bulletsIn(section) : [],
        },
        ...inner,
      ];
    }
  }
}
