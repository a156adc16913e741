// Whether the user is looking at any tab of the panel. A tab holds a lock while it is in front, which the browser lets
// go of even if the tab crashes.

const LOCK = "waymark:front";

function isInFront(): boolean {
  return !document.hidden && document.hasFocus();
}

/** Tells the other tabs while this one is in front, until the returned function is called. */
export function announceFront(): () => void {
  let release = (): void => {};
  const update = (): void => {
    release();
    if (!isInFront()) return;
    const left = new Promise<void>((resolve) => {
      release = resolve;
    });
    void navigator.locks.request(LOCK, { mode: "shared" }, () => left);
  };
  const listening = new AbortController();
  for (const type of ["focus", "blur", "visibilitychange"])
    addEventListener(type, update, { signal: listening.signal });
  update();
  return () => {
    listening.abort();
    release();
  };
}

export async function isAnyTabInFront(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return isInFront() || held.some(({ name }) => name === LOCK);
}
