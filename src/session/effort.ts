/** How much a model reasons before it replies. `auto` leaves that to the model, and turns reasoning on where it is off. */
export const EFFORTS = ["auto", "none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type Effort = (typeof EFFORTS)[number];

/** Whether the session's effort was picked in a face, or set by flags or settings. */
export interface EffortOrigin {
  origin: "picked" | "set";
  /** For one that was picked: the effort that the flags named at the time. Other flags override the pick. */
  over?: Effort;
}

export function isEffort(value: unknown): value is Effort {
  return EFFORTS.some((effort) => effort === value);
}
