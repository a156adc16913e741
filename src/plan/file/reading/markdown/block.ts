import type { Line } from "./lines.ts";
import type { Marker } from "./markers.ts";
import type { Topic } from "./words.ts";

/** A top-level line, which is not nested in a list item, and its kind. */
export interface Block {
  line: Line;
  marker?: Marker;
  heading?: Heading;
}

export interface Heading {
  /** 1 to 6 for Markdown's, and more for a line that only acts as one, such as `**Risks**` or `Steps:`. */
  level: number;
  text: string;
  role: Topic | "step" | "phase";
  /** The `===` or `---` below it, if it is written that way. */
  underline?: Line;
}

/** A text before its steps are found. `title` is its own heading, which says nothing of its parts. */
export interface Page {
  lines: Line[];
  blocks: Block[];
  title?: Block;
}
