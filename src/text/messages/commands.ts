/** What a person's command is answered with. */
export const COMMAND_MESSAGES = {} as const;
