import { useSyncExternalStore } from "react";
import type * as z from "zod";

/** A value that lives outside React, and can be watched. */
export interface Observable<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function observable<T>(initial: T): Observable<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useObservable<T>(value: Observable<T>): T {
  return useSyncExternalStore(value.subscribe, value.get);
}

/**
 * An observable that survives a reload and is shared between tabs. Where storage is off or full, it lasts for this
 * page.
 */
export function keptObservable<T>(name: string, schema: z.ZodType<T>, empty: T): Observable<T> {
  const key = `waymark:${name}`;
  const read = (): T => attempt(() => schema.parse(JSON.parse(localStorage.getItem(key) ?? ""))) ?? empty;
  const memory = observable(read());
  return {
    get: memory.get,
    set(value) {
      const json = JSON.stringify(value);
      attempt(() => (json === JSON.stringify(empty) ? localStorage.removeItem(key) : localStorage.setItem(key, json)));
      memory.set(value);
    },
    subscribe(listener) {
      const fromOtherTab = (event: StorageEvent): void => {
        if (event.key === key) memory.set(read());
      };
      addEventListener("storage", fromOtherTab);
      const unsubscribe = memory.subscribe(listener);
      return () => {
        removeEventListener("storage", fromOtherTab);
        unsubscribe();
      };
    },
  };
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
