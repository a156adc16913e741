import type { FormatName } from "../plan-file.ts";
import type { Page } from "../reading/markdown/block.ts";
import type { Span } from "../reading/markdown/spans.ts";
import type { Draft } from "../reading/steps/read-steps.ts";

/** How to know one tool's Markdown plans, and where its template puts the steps. */
export interface Format {
  name: FormatName;
  /** Matches the path, with `/`, at which the tool keeps a plan. */
  place: RegExp;
  hasMarks(page: Page): boolean;
  /** None where the file does not follow the template. The next reader then tries. */
  spans(page: Page): Span[];
  /** What `[-]` is in this tool: its own mark of unfinished work, a mark that it does not know, or a skipped step. */
  dash: "unfinished" | "unknown" | "skipped";
  /** The id that the author gave a step in its title. */
  idOf?(draft: Draft): string | undefined;
}
