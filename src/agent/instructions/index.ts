import { createHash } from "node:crypto";
import type { InstructionFiles } from "../../engine/instructions-port.ts";
import type { Tool } from "../../engine/ports.ts";
import { existing } from "../../workspace/shell/paths.ts";
import type { AgentConfig } from "../runtime/config.ts";
import { findSkills } from "./catalog.ts";
import { nestedInstructions, standingInstructions } from "./instructions.ts";
import { placesOf, skillPlaces } from "./places.ts";
import { Reader } from "./reader.ts";
import { skillLine, skillList } from "./skill-list.ts";
import { skillFolders } from "./walk.ts";

export const SKILL_TOOL = "read_skill";
/** `doctor` lists them all. */
const MOST_BROKEN = 5;

/** Without a project nothing is read. The user's own files are read only where their settings are. */
export function readerOf({
  root,
  state,
  env,
  options,
}: Pick<AgentConfig, "root" | "state" | "env" | "options">): Reader | undefined {
  return root === undefined ? undefined : new Reader(placesOf(root, state, env, options.settings === true));
}

/** The instructions and skills of one run. A project with no skills gets no tool for them. */
export async function openInstructions(config: AgentConfig): Promise<{ files?: InstructionFiles; tools: Tool[] }> {
  const reader = readerOf(config);
  if (!reader) return { tools: [] };
  const nameIsTaken = config.tools.some(({ name }) => name === SKILL_TOOL);
  const { entries, broken } = nameIsTaken ? { entries: [], broken: [] } : await findSkills(reader);
  const offered = entries.filter(({ forModel }) => forModel);
  let standing = await standingInstructions(reader);
  const files: InstructionFiles = {
    async standing() {
      standing = await standingInstructions(reader);
      const { files, warnings } = standing.collection;
      const content = [
        ...files.map(({ path, text }) => `${path}\n${text}`),
        ...offered.map((skill) => skillLine(skill)),
      ];
      return {
        files,
        warnings: [...warnings, ...broken.slice(0, MOST_BROKEN).map(({ warning }) => warning)],
        version: content.length > 0 ? createHash("sha256").update(content.join("\0")).digest("hex").slice(0, 16) : "",
      };
    },
    about: (path) => nestedInstructions(reader, standing, path),
    skillList: (bytes) => skillList(offered, bytes),
  };
  if (entries.length === 0) return { files, tools: [] };
  return { files, tools: [(await import("./skill-tool.ts")).skillTool(SKILL_TOOL, reader, entries)] };
}

/** The real folders that hold the user's skills, which the sandbox shows although it hides the folders around them. */
export function userSkillFolders(config: AgentConfig): string[] {
  const reader = readerOf(config);
  if (!reader) return [];
  const own = skillPlaces(reader.places).filter(({ owner }) => owner === "user");
  const folders = own.flatMap((place) => [place.path, ...skillFolders(reader, place)]);
  return existing(folders.filter((path) => !reader.refusalOf({ path, owner: "user" })));
}
