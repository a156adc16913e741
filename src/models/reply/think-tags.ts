import type { PieceType } from "./live-reply.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Parts a reply into its thoughts and its answer, where the server has left both in the text. Tags further on are part
 * of the answer. Some chat templates write the opening tag themselves, so a closing one on a line of its own also counts.
 */
export function splitThinkTags(written: string): { thoughts: string; text: string } {
  const end = written.indexOf(CLOSE);
  const before = end < 0 ? written : written.slice(0, end);
  const after = end < 0 ? "" : written.slice(end + CLOSE.length);
  const isOpened = before.trimStart().startsWith(OPEN);
  const standsAlone = end >= 0 && before.endsWith("\n") && /^(\r?\n|$)/.test(after);
  const isQuoted = before.includes(OPEN) || before.split("```").length % 2 === 0;
  if (!isOpened && (!standsAlone || isQuoted)) return { thoughts: "", text: written };
  return { thoughts: before.replace(OPEN, "").trim(), text: after.trimStart() };
}

/** The same for a reply that opens with the tag, as it streams in. A tag may be split between pieces. */
export function thinkTagReader(show: (type: PieceType, text: string) => void): (piece: string) => void {
  let place: "start" | "inside" | "after" | "answer" = "start";
  let held = "";
  return (piece) => {
    held += piece;
    if (place === "start") {
      const start = held.trimStart();
      if (start.length < OPEN.length && OPEN.startsWith(start)) return;
      [place, held] = start.startsWith(OPEN) ? ["inside", start.slice(OPEN.length)] : ["answer", held];
    }
    if (place === "inside") {
      const end = held.indexOf(CLOSE);
      const last = held.lastIndexOf("<");
      const sure = end >= 0 ? end : last >= 0 && CLOSE.startsWith(held.slice(last)) ? last : held.length;
      show("thought", held.slice(0, sure));
      held = held.slice(end >= 0 ? end + CLOSE.length : sure);
      if (end < 0) return;
      place = "after";
    }
    if (place === "after") held = held.trimStart();
    if (held) place = "answer";
    show("text", held);
    held = "";
  };
}
