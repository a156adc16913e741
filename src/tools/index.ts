import type { Tool } from "../engine/ports.ts";
import { editFileTool } from "./edit-file.ts";
import { fetchUrlTool } from "./fetch-url.ts";
import { listFilesTool } from "./list-files.ts";
import { readFileTool } from "./read-file.ts";
import { runCommandTool } from "./run-command.ts";
import { searchTool } from "./search.ts";
import { writeFileTool } from "./write-file.ts";

/** The tools that a project folder brings. They keep no state: each call brings its workspace. */
export function projectTools(): Tool[] {
  return [readFileTool, listFilesTool, searchTool, fetchUrlTool, runCommandTool, editFileTool, writeFileTool];
}
