import { observable } from "../state/observable.ts";

/** What to look at. With no field, it is all the changes of the session. */
export interface Place {
  /** A step's id, or `1:2` for one of an earlier plan. */
  step?: string;
  /** One file among the changes. */
  path?: string;
  /** In place of changes: the plan as this revision had it. */
  revision?: number;
}

/** Where the review stands, while it is open. */
export const reviewed = observable<Place | undefined>(undefined);

/** Set by an editor that hosts the panel, and shows a file's diff in a view of its own. */
export const diffEditor = observable<((file: { session: string; path: string; step?: string }) => void) | undefined>(
  undefined,
);

/** Every file, diff and revision is opened through here. */
export function openPlace(session: string, place: Place = {}): void {
  const openInEditor = diffEditor.get();
  if (openInEditor && place.path) openInEditor({ session, path: place.path, step: place.step });
  else reviewed.set(place);
}
