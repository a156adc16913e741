/** How a step stands, and why. Those in lower case are clauses, which complete another sentence. */
export const PROOF_MESSAGES = {} as const;
