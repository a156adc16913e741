import { visibleLine } from "../text/display.ts";
import { headline } from "../text/text.ts";

/** The line that stands for folded thoughts. Providers' summaries often open with a heading in Markdown. */
export function gistOfThoughts(text: string): string {
  return visibleLine(
    headline(
      text
        .trimStart()
        .slice(0, 400)
        .replace(/^#+ |\*\*/g, ""),
      72,
    ),
  );
}
