import { realpathSync } from "node:fs";
import { visibleLine } from "../../text/display.ts";
import { count } from "../../text/text.ts";
import type { AgentOptions } from "../api.ts";
import { stateFolder } from "../settings/folders.ts";
import { type Catalog, type Entry, findCommands, findSkills } from "./catalog.ts";
import { standingInstructions } from "./instructions.ts";
import { placesOf } from "./places.ts";
import { Reader } from "./reader.ts";
import { hasInlineShell } from "./template.ts";

interface Verdict {
  status: "ok" | "warning";
  summary: string;
  fix: string[];
}

/** Fields that do something in another agent, and nothing here. */
const IGNORED = ["allowed-tools", "disallowed-tools", "hooks", "model", "context", "agent"];

/** The sections of `doctor` on instructions, skills and commands: what was found, and what is in use. */
export function instructionChecks({
  project = ".",
  env = process.env,
  settings,
}: AgentOptions): Record<string, () => Promise<Verdict>> {
  const reader = (): Reader => new Reader(placesOf(realpathSync(project), stateFolder(env), env, settings === true));
  return {
    Instructions: () => instructions(reader()),
    Skills: async () => catalog("skill", await findSkills(reader())),
    Commands: async () => {
      const [commands, skills] = [await findCommands(reader()), await findSkills(reader())];
      return catalog("command", {
        entries: commands.entries.filter(({ kind }) => kind === "command"),
        unused: commands.unused.filter((line) => !skills.unused.includes(line)),
        broken: commands.broken.filter(({ warning }) => !skills.broken.some((other) => other.warning === warning)),
      });
    },
  };
}

async function instructions(reader: Reader): Promise<Verdict> {
  const { collection, scoped } = await standingInstructions(reader);
  const used = [
    ...collection.files.map(({ path, text }) => `${path} (${count(text.length, "character")})`),
    ...scoped.map(({ name, globs }) => `${name} (for ${visibleLine(globs.join(", "))})`),
  ];
  return verdict("file", used, collection.unused, collection.warnings);
}

function catalog(noun: string, { entries, unused, broken }: Catalog): Verdict {
  const warnings = broken.map(({ warning }) => warning);
  return verdict(noun, entries.map(describe), unused, warnings);
}

function describe(entry: Entry): string {
  const { kind, name, file, forModel, forUser, document } = entry;
  const ignored = IGNORED.filter((key) => document.has(key));
  const notes = [
    kind === "skill" && !forModel && "not offered to the model",
    !forUser && "not a command",
    ignored.length > 0 && `ignored: ${ignored.join(", ")}`,
    hasInlineShell(entry) && "its ! commands are left to the model",
  ].filter(Boolean);
  return `${forUser ? "/" : ""}${name}: ${file}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}

function verdict(noun: string, used: string[], unused: string[], warnings: string[]): Verdict {
  const fix = [...used, ...unused.map((line) => `Not in use: ${line}.`), ...warnings];
  const summary = fix.length > 0 ? `${count(used.length, noun)} in use` : "None found.";
  return { status: warnings.length > 0 ? "warning" : "ok", summary, fix };
}
