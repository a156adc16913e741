import { headline } from "../text/text.ts";
import type { Call } from "./events.ts";

const TELLING_ARGUMENTS = [
  "command",
  "pattern",
  "path",
  "url",
  "glob",
  "question",
  "rule",
  "about",
  "summary",
  "title",
];

/** The argument that best says what a call is about, on one line. An ellipsis shows that there is more. */
export function callSubject({ args }: Call): string {
  const values = [...TELLING_ARGUMENTS.map((name) => args[name]), ...Object.values(args)];
  const subject = (values.find((value) => typeof value === "string") ?? "").trim();
  return headline(subject.replace("\n", " …\n"), 120);
}
