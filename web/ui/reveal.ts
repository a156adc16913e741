/** Scrolls no further than it takes to show the element. As a `ref`, it does so when the element appears. */
export function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
