import type * as z from "zod";
import { type ToolDefinition, zodTool } from "../engine/calls/define-tool.ts";
import type { Action, ToolContext, ToolResult } from "../engine/ports.ts";
import { whyNotWritable } from "../plan/limits/limits.ts";
import type { RequestBody } from "../session/events.ts";
import { hashIn } from "../session/seen.ts";
import type { Location } from "../workspace/files/access/layout.ts";
import type { TextFile } from "../workspace/files/content/text-file.ts";
import { causeOf, FileError } from "../workspace/files/errors.ts";
import type { ProjectFiles } from "../workspace/files/index.ts";
import type { ProjectTool, ProjectToolContext } from "./project-tool.ts";

interface FileToolDefinition<Args extends z.ZodObject> extends Omit<ToolDefinition<Args>, "prepare"> {
  prepare(args: z.output<Args>, files: ProjectFiles, context: ToolContext): Promise<Action>;
}

/** A tool on the project's files. A `FileError`, or a usual system error, is a failed result in plain words. */
export function fileTool<Args extends z.ZodObject>({ prepare, ...definition }: FileToolDefinition<Args>): ProjectTool {
  const failure = (error: unknown): ToolResult => {
    if (error instanceof FileError) return { ok: false, text: error.message };
    const cause = causeOf(error);
    if (!cause) throw error;
    return { ok: false, text: `${definition.name} failed because ${cause}. Nothing was changed.` };
  };
  return zodTool({
    ...definition,
    prepare: (args, context: ProjectToolContext) =>
      prepare(args, context.project.files, context).then(
        (action) => ({ ...action, run: () => action.run().catch(failure) }),
        failure,
      ),
  });
}

/** A secret file needs consent, unless it has it already or holds nothing that the model has not seen. */
export async function consentFor(
  location: Location,
  files: ProjectFiles,
  { granted, seen }: ToolContext,
): Promise<RequestBody | undefined> {
  if (!location.secret || granted.secrets.includes(location.path)) return undefined;
  const content = await files.read(location);
  if (content.kind === "missing" || content.kind === "folder") return undefined;
  if (content.kind === "text" && content.hash === hashIn(seen.get(location.path) ?? "")) return undefined;
  return { kind: "secret", path: location.path };
}

/** Where a write would go. Throws where `.git` or a limit bars it, by either of its names. */
export function locateWritable(path: string, { layout }: ProjectFiles, { limits }: ToolContext): Location {
  const location = layout.locate(path);
  if (location.path === "" || path.endsWith("/")) throw new FileError(`${path} names a folder. Name a file in it.`);
  if (layout.belongsToGit(location)) {
    throw new FileError(`${path} is part of .git, where file tools never write. Use a git command.`);
  }
  const why = whyNotWritable(location.given, limits) ?? whyNotWritable(location.path, limits);
  if (why) throw new FileError(`${why} Nothing was written. Work within the limits, or ask the user to widen them.`);
  return location;
}

export function refuseIfChanged({ given, path }: Location, file: TextFile, { seen }: ToolContext): void {
  if (hashIn(seen.get(path) ?? file.hash) === file.hash) return;
  throw new FileError(`${given} has changed since you last saw it, so nothing was written. Read it again first.`);
}
