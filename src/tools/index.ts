import type { Tool } from "../engine/ports.ts";
import type { ProjectWorkspace } from "../workspace/project.ts";
import { editFileTool } from "./edit-file.ts";
import { fetchUrlTool } from "./fetch-url.ts";
import { listFilesTool } from "./list-files.ts";
import type { ProjectTool } from "./project-tool.ts";
import { readFileTool } from "./read-file.ts";
import { runCommandTool } from "./run-command.ts";
import { searchTool } from "./search.ts";
import { writeFileTool } from "./write-file.ts";

export const PROJECT_TOOLS: ProjectTool[] = [
  readFileTool,
  listFilesTool,
  searchTool,
  fetchUrlTool,
  runCommandTool,
  editFileTool,
  writeFileTool,
];

/** The tools of one project, or of one copy of it. */
export function projectTools(project: ProjectWorkspace): Tool[] {
  return PROJECT_TOOLS.map((tool) => ({
    ...tool,
    prepare: (args, context) => tool.prepare(args, { ...context, project }),
  }));
}
