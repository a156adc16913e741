import { observable } from "../state/observable.ts";

/** The place that the dialog was opened from: the model that is chosen there, if any, and the way to choose another. */
export interface Chooser {
  chosen: string | undefined;
  choose(model: string): void;
}

/** Set while the dialog is open. It outlives the control that opened it, which goes once a model is connected. */
export const connecting = observable<Chooser | undefined>(undefined);
