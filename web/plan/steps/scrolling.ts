import type { KeyboardEvent } from "react";
import { placeForKey } from "../../ui/arrow-keys.ts";
import { reveal } from "../../ui/reveal.ts";

/** How much of an element must show for it to count as in view. */
const VISIBLE_PX = 12;

export function rowOf(within: Element | null, step: string | undefined): HTMLElement | null {
  return step === undefined ? null : (within?.querySelector(`[data-step="${CSS.escape(step)}"]`) ?? null);
}

export function isInView(element: Element, scroller: Element): boolean {
  const [inner, outer] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  return inner.bottom > outer.top + VISIBLE_PX && inner.top < outer.bottom - VISIBLE_PX;
}

/** The arrows, Home and End go among the titles of steps and phases. */
export function focusByKey(event: KeyboardEvent<HTMLElement>): void {
  const { key, currentTarget } = event;
  const titles = [
    ...(currentTarget.closest(".steps")?.querySelectorAll<HTMLElement>(".step-title, .phase h3 button") ?? []),
  ];
  const next = titles[placeForKey(key, titles.indexOf(currentTarget), titles.length) ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  reveal(next);
}

/**
 * Keeps a moved step's arrows at `top`, where they were clicked, so that the next click moves the same step and not the
 * one that took its place. The list scrolls as far as it can. Beyond that the arrows stay behind until the pointer leaves.
 */
export function keepUnderPointer(arrow: HTMLElement, top: number): void {
  const arrows = arrow.closest<HTMLElement>(".arrows");
  if (!arrows) return;
  arrows.style.translate = "";
  const distance = (): number => arrows.getBoundingClientRect().top - top;
  arrows.closest(".plan-body")?.scrollBy(0, distance());
  reveal(arrows.closest(".step-head"));
  arrows.style.translate = `0 ${-distance()}px`;
  arrows.dataset.held = "";

  const listening = new AbortController();
  const release = ({ type, target }: Event): void => {
    if (type === "pointermove" && target instanceof Node && arrows.contains(target)) return;
    listening.abort();
    arrows.style.translate = "";
    delete arrows.dataset.held;
  };
  for (const type of ["pointermove", "wheel", "keydown"]) addEventListener(type, release, { signal: listening.signal });
}
