/** Instruction files as the model gets them, and a sentence for the user on each that is cut or left out. */
export interface Instructions {
  files: { path: string; text: string }[];
  warnings: string[];
}

/** AGENTS.md and its like, and skills: the user's and the project's. */
export interface InstructionFiles {
  /** What every brief holds, as it is now. `version` changes with them and the skills, and is empty where there are none. */
  standing(): Promise<Instructions & { version: string }>;
  /** What applies to this project path besides, outermost first. */
  about(path: string): Promise<Instructions>;
  /** The skills' names and descriptions, in at most this many bytes. */
  skillList(bytes: number): string;
}
