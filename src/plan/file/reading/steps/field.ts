import type { FieldName } from "../../syntax.ts";
import type { Line } from "../markdown/lines.ts";

/** A labelled part of a step, such as `Files:` or `Verify:`. */
export interface Field {
  name: FieldName;
  label: string;
  value: string;
  line: Line;
  /** The lines below that hold its value. */
  below: Line[];
  /** Written exactly as Waymark writes it, so there is no doubt that it is a field. */
  exact: boolean;
  /** It stands in Waymark's own file. */
  own: boolean;
  /** What a line `Expected: …` after it says. */
  expected?: string;
  /** Its step speaks of tests that fail, so a command alone may be meant to. */
  mayFail?: boolean;
}
