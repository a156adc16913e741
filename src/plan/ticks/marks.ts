import { parsePlanFile } from "../file/parse.ts";
import type { StatusValue } from "../file/plan-file.ts";
import type { Step } from "../plan.ts";

/** What a box holds, or a `status` value, with its place in the file. */
export interface Mark extends StatusValue {
  /** What stands there for work that is not done. */
  pending: string;
  /** It says that the work is done or dropped, so ticking the step leaves it. */
  settled: boolean;
}

/** A step as its file has it: its own mark, if it has one, then those of its sub-tasks. */
export interface MarkedStep {
  step: Step;
  marks: Mark[];
}

const LINE_END = /(\r{0,2}\n|\r)/;
const BOX = /(?<=\[)[\sxXхХ✓✔~/>-]?(?=\\?\])|[☐☑☒]/;
const TICK = /[xXхХ✓✔☑☒]/;

/** `text` is exactly what the file holds. It throws a `PlanError` where that is no plan. */
export function markedSteps(text: string, path: string): MarkedStep[] {
  const { plan, places, format } = parsePlanFile(text, { path });
  const { parts } = split(text);
  const signAt = (line: number): RegExpExecArray | null => BOX.exec(parts[2 * (line - 1)] ?? "");
  const own = [...places.values()].map(({ box }) => box && signAt(box)?.[0]);
  const tick = own.includes("X") && !own.includes("x") ? "X" : "x";
  const boxAt = (line: number, isOwn: boolean): Mark[] => {
    const found = signAt(line);
    if (!found) return [];
    const [sign] = found;
    const [completed, pending] = /[☐☑☒]/.test(sign) ? ["☑", "☐"] : [tick, " "];
    const dropped = !isOwn && sign === "-" && format !== "Kiro";
    return [{ line, column: found.index, text: sign, completed, pending, settled: TICK.test(sign) || dropped }];
  };
  return plan.steps.map((step) => {
    const { box, subtaskBoxes = [], values = [] } = places.get(step.id) ?? {};
    const marks = [
      ...(box ? boxAt(box, true) : []),
      ...subtaskBoxes.flatMap((line) => boxAt(line, false)),
      ...values.map((value, index) => {
        const settled = value.text === value.completed || (index > 0 && /^(cancelled|deferred)$/.test(value.text));
        return { ...value, pending: "pending", settled };
      }),
    ];
    return { step, marks };
  });
}

/** The text with these marks rewritten, and every other character as it was. */
export function withMarkTexts(text: string, changes: [mark: Mark, text: string][]): string {
  const { bom, parts } = split(text);
  // From the right, since a line of JSON can hold many marks and their lengths change.
  for (const [{ line, column, text: old }, now] of changes.toSorted(([a], [b]) => b.column - a.column)) {
    const index = 2 * (line - 1);
    const part = parts[index] ?? "";
    if (!part.startsWith(old, column)) throw new Error(`line ${line} does not hold the status where it was expected`);
    parts[index] = part.slice(0, column) + now + part.slice(column + old.length);
  }
  return bom + parts.join("");
}

/** The same for any two states of a file that differ only in their ticks. */
export function withoutTicks(text: string, path: string): string {
  const marks = markedSteps(text, path).flatMap((marked) => marked.marks);
  return withMarkTexts(
    text,
    [...new Map(marks.map((mark) => [`${mark.line} ${mark.column}`, mark])).values()].map((mark) => [mark, ""]),
  );
}

/** Lines alternate with their ends. */
function split(text: string): { bom: string; parts: string[] } {
  const bom = /^\ufeff*/.exec(text)?.[0] ?? "";
  return { bom, parts: text.slice(bom.length).split(LINE_END) };
}
