/** The files that a plan came from. A path is relative to the project, or absolute where it lies outside. */
export interface PlanFiles {
  /**
   * The documents that go with a plan's file, the most important first, and never a secret one. Outside the project
   * there are some only where the user has `named` the file.
   */
  companions(path: string, named: boolean): { path: string; text?: string }[];
  /**
   * Saves what `change` makes of the file's exact text, in the file's encoding. It throws an error whose message is the
   * cause, and then the file is as it was.
   */
  rewrite(path: string, change: (text: string) => string): Promise<void>;
}
