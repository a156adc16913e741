import type { ReactNode } from "react";
import { visibleText } from "../../src/text/display.ts";
import type { Words } from "../../src/text/messages/index.ts";
import { partsOf } from "../i18n/told.ts";
import { Literal } from "./code.tsx";

/** An engine's message, with the commands that it quotes set as code. */
export function Told({ words }: { words: Words }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: a part's place is its identity
  return partsOf(words).map((part, index) => (index % 2 ? <Literal key={index}>{part}</Literal> : visibleText(part)));
}
