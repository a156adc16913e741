import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import { reveal } from "../../ui/reveal.ts";
import { isInView, rowOf } from "./scrolling.ts";

/** What the user is reading or writing, and must not be scrolled away from. */
const IN_USE =
  'form, .comment-box, .add-step:focus-within, [data-state="open"], .step:has(.step-title[aria-expanded="true"])';

export interface Follow {
  scroller: RefObject<HTMLDivElement | null>;
  /** A step runs, and is out of view. */
  lost: boolean;
  toCurrent(): void;
}

/** Keeps the current step in view, until the user scrolls away from it. Coming back to it, or a new run, resumes that. */
export function useFollow(current: string | undefined, running: boolean): Follow {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [lost, setLost] = useState(false);

  useLayoutEffect(() => {
    if (running) following.current = true;
  }, [running]);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild || current === undefined) return;
    const shows = (): boolean => {
      const row = rowOf(box, current);
      return row !== null && isInView(row, box);
    };
    const isBusy = (): boolean => [...box.querySelectorAll(IN_USE)].some((used) => isInView(used, box));
    const follow = (): void => {
      if (following.current && !isBusy()) reveal(rowOf(box, current));
      setLost(!shows());
    };
    const onScroll = (): void => {
      following.current = shows();
      setLost(!following.current);
    };
    follow();
    // A request takes room from the plan, and a row above can grow.
    const resized = new ResizeObserver(follow);
    if (running) for (const part of [box, box.firstElementChild]) resized.observe(part);
    box.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      resized.disconnect();
      box.removeEventListener("scroll", onScroll);
    };
  }, [current, running]);

  const toCurrent = (): void => {
    const row = rowOf(scroller.current, current);
    row?.scrollIntoView({ block: "center" });
    row?.querySelector<HTMLElement>(".step-title")?.focus();
  };
  return { scroller, lost: lost && running && current !== undefined, toCurrent };
}
