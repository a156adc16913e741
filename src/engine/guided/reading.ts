import type { GuidedMove } from "../../session/guided.ts";
import type { ModelReply } from "../ports.ts";
import type { Background } from "./background.ts";
import { contentIn, withoutThoughts } from "./fences.ts";
import type { GuidedFile, GuidedStep } from "./files.ts";
import { withLostParts } from "./omissions.ts";
import { withOldSpacing } from "./spacing.ts";
import { vet } from "./vet.ts";

const COMMONJS = "used `require` or `module.exports`, where an ES module needs `import` and `export`";

/** What the engine makes of a reply: a call in the model's place, or a reason for none. */
export type Reading = Omit<GuidedMove, "path"> & { call?: { name: string; args: object } };

export function readFile(
  { step, attempt, files }: GuidedStep,
  file: GuidedFile,
  { moduleStyle }: Background,
  reply: ModelReply,
): Reading {
  if (reply.truncated)
    return { refusal: { kind: "form", why: reply.looped ? "kept repeating itself" : "was cut off before its end" } };
  const sent = contentIn(reply.text, file.path, file.was);
  if (sent === undefined) return { refusal: { kind: "form", why: "held no complete code block" } };
  const content = file.was ? withLostParts(step, file.path, file.was, withOldSpacing(step, file.was, sent)) : sent;
  const refusal = vet(step, file, sent, content);
  if (refusal) return { refusal };
  const { done = [], refusals = [] } = attempt.guided ?? {};
  // Said only once, since the words may stand in a string.
  if (moduleStyle === "esm" && usesCommonJs(content) && !refusals.some(({ why }) => why === COMMONJS))
    return { refusal: { kind: "form", why: COMMONJS } };

  // The step may be done already, or its check may have failed by chance. So a model that insists has its way, if a check can tell.
  const others = files.filter((other) => other !== file);
  const isAlone = others.every(({ path, was, now }) => done.includes(path) && was === now);
  const insists = step.check !== undefined && refusals.some(({ kind }) => kind === "same");
  if (isAlone && !insists && content === file.was) return { refusal: { kind: "same", why: "changed nothing" } };
  if (others.length === 0 && !insists && content === file.now && attempt.tries > 0)
    return { refusal: { kind: "same", why: "was the same as the wrong answer" } };
  if (content === file.now) return {};
  return { seen: file.seen, call: { name: "write_file", args: { path: file.listed, content } } };
}

function usesCommonJs(content: string): boolean {
  return /\brequire\(|\bmodule\.exports\b/.test(content) && !content.includes("createRequire");
}

export function saysYes(reply: string): boolean {
  return /\b(yes|no)\b/i.exec(withoutThoughts(reply))?.[1]?.toLowerCase() === "yes";
}

export function removal({ listed }: GuidedFile): Reading {
  const word = /^[\w./-]+$/.test(listed) ? listed : `'${listed.replaceAll("'", "'\\''")}'`;
  return { call: { name: "run_command", args: { command: `rm -- ${word}` } } };
}
