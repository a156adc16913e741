import type { Tool, ToolContext } from "../engine/ports.ts";
import type { ProjectWorkspace } from "../workspace/project.ts";

export interface ProjectToolContext extends ToolContext {
  /** The project, or a parallel step's copy of it. */
  project: ProjectWorkspace;
}

/** A tool that works on a project. `projectTools` binds it to one. */
export type ProjectTool = Tool<ProjectToolContext>;
