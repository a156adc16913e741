import { boxLines } from "../markdown/boxes.ts";
import type { Line } from "../markdown/lines.ts";
import { topicOf } from "../markdown/words.ts";

const FINISHED =
  "(?:done|completed?|finished|implemented|shipped|完了|已完成|완료|conclu[ií]d[oa]|completad[oa]|готово)";
const TICK = "[✅✓✔☑]";
/** A tick or a word that is set apart from the title: "Mark the order complete" is a thing to do. */
const IN_TITLE = new RegExp(
  `^[\\s*]*${TICK}|[:.—–-]\\s${TICK}|${TICK}\\ufe0f?[\\s*]*(?:$|[(\\[\\d]|${FINISHED})|\\[x\\]|(?:[(\\[（]|\\s[-–—]\\s)\\**${FINISHED}\\**(?:$|[)\\]）]|,? \\(?\\d)`,
  "iu",
);
const STATUS_LINE = /^[\s>*_-]{0,6}(?:status|estado|статус|状态)[*_]{0,2}[:：][\s*_`]{0,6}(.*)/iu;
const SAYS_FINISHED = new RegExp(`^(?:${TICK}|\\[x\\]|${FINISHED}(?!\\p{L}))`, "iu");
const IN_PART = /partial|in progress|not started|pending|\bready\b|blocked/i;

/** Whether a step that has no box is finished: its title or a status line says so, or all its tasks are ticked. */
export function isMarkedFinished(title: string, body: Line[]): boolean {
  if (IN_TITLE.test(title) || /(?<!\b(?:to|as|is|it|or|and|status|returns?))\s(?:DONE|COMPLETED?)$/.test(title))
    return !IN_PART.test(title);
  const status = body.slice(0, 8).flatMap((line) => (line.literal ? [] : (STATUS_LINE.exec(line.text)?.[1] ?? [])))[0];
  if (status && SAYS_FINISHED.test(status)) return !IN_PART.test(status);
  const boxes = workBoxes(body);
  return boxes.length > 0 && boxes.every((box) => box.status === "completed");
}

/**
 * The boxes that say whether a step's work is done, which optional ones do not. There are none if the first is under a
 * subheading such as "To confirm", since those are often ticked while planning.
 */
export function workBoxes(body: Line[]): ReturnType<typeof boxLines> {
  const required = boxLines(body).filter(({ optional }) => !optional);
  const aside = body.find(({ literal, text }) => !literal && /^#+\s/.test(text) && topicOf(text) === "aside");
  return aside && aside.number < (required[0]?.line.number ?? 0) ? [] : required;
}
