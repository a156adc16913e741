import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";

const BATCHES_AT_FIRST = 2;
/** Earlier entries are drawn when the top is this near, before the reader can scroll to it. */
const TOP_MARGIN_PX = 1200;
const END_MARGIN_PX = 24;

export interface Scroll {
  scroller: RefObject<HTMLDivElement | null>;
  /** The index of the first batch of entries to draw. */
  first: number;
  /** Whether the view keeps to the end as entries come. */
  following: boolean;
  toEnd(): void;
}

/** A long conversation opens at its end with only its last entries drawn, and grows upwards as the reader scrolls. */
export function useScroll(batches: number): Scroll {
  const scroller = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(Math.max(0, batches - BATCHES_AT_FIRST));
  const [following, setFollowing] = useState(true);
  const keepToEnd = useRef(true);
  /** While earlier entries are being added: what was the first one, and where it stood. */
  const anchor = useRef<{ element: HTMLElement; top: number }>(undefined);

  useEffect(() => {
    const box = scroller.current;
    const content = box?.firstElementChild;
    if (!box || !content) return;
    let lastTop = box.scrollTop;
    const follow = (value: boolean): void => {
      keepToEnd.current = value;
      setFollowing(value || isAtEnd(box));
    };
    const drawEarlier = (): void => {
      const element = content.firstElementChild;
      if (box.scrollTop > TOP_MARGIN_PX || first === 0 || !(element instanceof HTMLElement)) return;
      anchor.current = { element, top: element.offsetTop };
      setFirst(first - 1);
    };
    const onScroll = (): void => {
      if (isAtEnd(box)) follow(true);
      else if (box.scrollTop < lastTop) follow(false);
      lastTop = box.scrollTop;
      drawEarlier();
    };
    // A click that unfolds something stops the view from following the end, which would scroll it away.
    const onClick = ({ target }: Event): void => {
      if (target instanceof Element && target.closest("summary")) follow(false);
    };
    const resized = new ResizeObserver(() => {
      if (keepToEnd.current) box.scrollTop = box.scrollHeight;
      else follow(isAtEnd(box));
      drawEarlier();
    });
    resized.observe(box);
    resized.observe(content);
    box.addEventListener("scroll", onScroll, { passive: true });
    box.addEventListener("click", onClick);
    return () => {
      resized.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("click", onClick);
    };
  }, [first]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it makes up for the entries that a new `first` added
  useLayoutEffect(() => {
    if (anchor.current) scroller.current?.scrollBy(0, anchor.current.element.offsetTop - anchor.current.top);
    anchor.current = undefined;
  }, [first]);

  const toEnd = (): void => {
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  };
  return { scroller, first, following, toEnd };
}

function isAtEnd(box: HTMLElement): boolean {
  return box.scrollHeight - box.scrollTop - box.clientHeight < END_MARGIN_PX;
}
