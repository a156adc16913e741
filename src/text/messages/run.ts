/** Why a run stops, and what it tells on the way. */
export const RUN_MESSAGES = {} as const;
