import type { ToolContext } from "../engine/ports.ts";
import { ProjectWorkspace } from "../workspace/project.ts";

/** The project that a call works in: the real one, or a parallel step's copy. */
export function projectOf({ workspace }: ToolContext): ProjectWorkspace {
  if (workspace instanceof ProjectWorkspace) return workspace;
  throw new Error("This tool needs a project folder, and the session has none.");
}
