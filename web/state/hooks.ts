import { useCallback, useEffect, useRef, useState, useSyncExternalStore } from "react";
import * as z from "zod";
import { messageOf } from "../../src/text/errors.ts";
import { connection } from "../client/request.ts";
import { act } from "./notice.ts";
import { keptObservable, type Observable, useObservable } from "./observable.ts";

export const REFRESH_MS = 2000;

export interface Loaded<T> {
  /** The last value that came, kept while the next is on its way. */
  value?: T;
  error?: string;
  reload(): void;
}

/** Loads again when `load` changes, so memoize it, and when the connection comes back. */
export function useLoaded<T>(load: () => Promise<T>): Loaded<T> {
  const [result, setResult] = useState<Omit<Loaded<T>, "reload">>({});
  const [round, setRound] = useState(0);
  // Answers can overtake each other, and an older one must not replace a newer.
  const loads = useRef({ asked: 0, shown: 0 });
  const link = useObservable(connection);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `round` and `link` are there to trigger it
  useEffect(() => {
    const nth = ++loads.current.asked;
    const show: typeof setResult = (next) => {
      if (nth < loads.current.shown) return;
      loads.current.shown = nth;
      setResult(next);
    };
    load().then(
      (value) => show({ value }),
      (error) => show(({ value }) => ({ value, error: messageOf(error) })),
    );
  }, [load, round, link]);
  return { ...result, reload: useCallback(() => setRound((last) => last + 1), []) };
}

/** `act`, but one at a time, so that a double click or a held key does a thing once. */
export function useAct(): [busy: boolean, run: typeof act] {
  const [busy, setBusy] = useState(false);
  const underWay = useRef(false);
  const run: typeof act = async (action) => {
    if (underWay.current) return false;
    underWay.current = true;
    setBusy(true);
    const succeeded = await act(action);
    underWay.current = false;
    setBusy(false);
    return succeeded;
  };
  return [busy, run];
}

/** Text that was typed and not yet sent. It survives a reload. */
export function unsentText(name: string): Observable<string> {
  return keptObservable(`unsent:${name}`, z.string(), "");
}

export function useUnsent(name: string): Observable<string> {
  return useState(() => unsentText(name))[0];
}

/** Other windows and processes change lists too, so a visible page asks for them again every so often. */
export function useRefreshed<T>(load: () => Promise<T>): Loaded<T> {
  const loaded = useLoaded(load);
  const visible = usePageVisible();
  useEffect(() => {
    const timer = visible ? setInterval(loaded.reload, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [visible, loaded.reload]);
  return loaded;
}

export function usePageVisible(): boolean {
  return useSyncExternalStore(onVisibilityChange, () => !document.hidden);
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
