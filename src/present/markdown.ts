import { visibleText } from "../text/display.ts";

// Text from a model or a file goes into Markdown only as code. Escaping is not enough: GitHub finds mentions, issue
// numbers and addresses in the rendered text, everywhere but in code.

export function codeSpan(text: string): string {
  const line = visibleText(text).replaceAll("\n", " ") || " ";
  const ticks = "`".repeat(longestTicks(line) + 1);
  return /^[` ]|[` ]$/.test(line) ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

export function codeBlock(text: string, language = "text"): string {
  const lines = visibleText(text).replace(/\n+$/, "");
  const fence = "`".repeat(Math.max(3, longestTicks(lines) + 1));
  return `${fence}${language}\n${lines}\n${fence}`;
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}
