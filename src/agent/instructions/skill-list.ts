import { count, headline } from "../../text/text.ts";
import type { Entry } from "./catalog.ts";

const HOW = "When a skill fits the work, get its instructions with read_skill before you start, and follow them.";
/** The lengths to which descriptions are cut, in turn, until the list fits. */
const CUTS = [Number.POSITIVE_INFINITY, 500, 300, 200, 120, 80, 50];

export function skillLine({ name, description }: Entry, length = Number.POSITIVE_INFINITY): string {
  return `- ${name}: ${headline(description, length)}`;
}

/** The brief's list of skills, in at most this many bytes. Descriptions are given up before names are. */
export function skillList(skills: Entry[], bytes: number): string {
  if (skills.length === 0) return "";
  for (const length of CUTS) {
    const list = [HOW, ...skills.map((skill) => skillLine(skill, length))].join("\n");
    if (Buffer.byteLength(list) <= bytes) return list;
  }
  const head = `${HOW} There are ${count(skills.length, "skill")}: give read_skill a search to find one by its description. Among them: `;
  let used = Buffer.byteLength(head);
  const names = skills.map(({ name }) => name);
  const fitting = names.filter((name) => {
    used += Buffer.byteLength(name) + 2;
    return used <= bytes;
  });
  return head + fitting.join(", ");
}
