import { styleText } from "node:util";
import type { MarkdownTheme, SelectListTheme } from "@earendil-works/pi-tui";
import type { Wording } from "../../present/tone.ts";
import type { Mode } from "../../session/events.ts";

export type Paint = (text: string) => string;
type Format = Parameters<typeof styleText>[0];

export const bare: Paint = (text) => text;

function weight(format: Format): Paint {
  return (text) => text && styleText(format, text, { validateStream: false });
}

/** Only the terminal's own palette is used, so light and dark themes both work. */
function colour(format: Format): Paint {
  return process.env.NO_COLOR ? bare : weight(format);
}

export const bold = weight("bold");
export const dim = weight("dim");
export const accent = colour("cyan");
export const good = colour("green");
export const warning = colour("yellow");
export const bad = colour("red");

export const MODE_PAINT: Record<Mode, Paint> = { chat: colour("magenta"), plan: accent, agent: warning };

/** Colour never carries a meaning alone, so each tone has a mark too. */
export const TONES: Record<Wording["tone"], { mark: string; paint: Paint }> = {
  plain: { mark: "·", paint: bare },
  good: { mark: "✓", paint: good },
  warning: { mark: "!", paint: warning },
  bad: { mark: "✗", paint: bad },
};

export const markdownTheme: MarkdownTheme = {
  heading: bare,
  link: accent,
  linkUrl: dim,
  code: accent,
  codeBlock: accent,
  codeBlockBorder: dim,
  quote: bare,
  quoteBorder: dim,
  hr: dim,
  listBullet: dim,
  bold,
  italic: weight("italic"),
  strikethrough: weight("strikethrough"),
  underline: weight("underline"),
};

export const listTheme: SelectListTheme = {
  selectedPrefix: accent,
  selectedText: (text) => accent(bold(text)),
  description: dim,
  scrollInfo: dim,
  noMatch: dim,
};
