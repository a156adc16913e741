import { type Plan, PlanError, type Step } from "../plan.ts";
import { anySteps, divide, joinParagraphs, readPage, unwrap } from "./reading/document.ts";
import { toLines } from "./reading/markdown/lines.ts";
import { readMarker } from "./reading/markdown/markers.ts";
import { topicOf } from "./reading/markdown/words.ts";
import { draftOf, stepsOf } from "./reading/steps/read-steps.ts";
import { splitSpans } from "./reading/steps/values.ts";

/** Latin, Chinese, Arabic, Armenian and Ethiopic question marks, the Greek `;`, and the Japanese particle. */
const QUESTION = /\?(?![\w.=])|[？؟՞፧¿\u037e]|\p{sc=Greek};|(?:です|ます|しょう)か/u;
const QUESTION_WORD =
  /^(?:which|what|how (?:many|much|long|should)|should|do you|would you|whether|are there|is there|какой|какие|сколько|qual|quantos)\s/i;
const OPTION = /^(?:option|alternative|approach|вариант|opção|opción|方案|选项)\s?(?:[A-Z\d一二三](?!\p{L})|:)/iu;
/** A request to choose, or to tell the model something. */
const ASKS_USER = new RegExp(
  [
    "\\bwhich (?:one|of|option|approach|way|do you|would you|should|you)|\\byou(?:'d| would)? prefer|\\b(?:pick|choose|select) (?:one|an?|from|between)\\b",
    "\\b(?:please|you can) (?:pick|choose|select|clarify|provide|answer|tell)|\\bneed (?:to know|you to|(?:some |more )+(?:information|details))",
    "\\b(?:two|three|four|five|few|several|some|\\d|are the|your) (?:\\w+ )?(?:options|ways|approaches|alternatives|choices|questions)\\b",
    "выбер|выбрать|какой (?:из|вариант)|предпочит|уточните|(?:два|три|несколько) (?:вариант|способ|подход|вопрос)",
    "escolha|prefere|qual (?:op|del|você)|elige|prefiere|cuál|choisi|préf[èé]re|wählen?\\b|bevorzug|welche[nrs]? (?:option|variante|ansatz)",
    "请选择|哪[一个种]|[两三几]种|どちら|どれ|選んで|어느|선택해",
  ].join("|"),
  "i",
);
/** A lead-in to a list of facts. */
const REPORTS =
  /\b(?:found|noticed|reasons|causes|as follows:? it|works (?:like|as)|contains|consists of)\b|нашёл|нашел|encontrei/i;
const OFFERS_TO_START =
  /proceed|go ahead|\b(?:start|begin|continue|implement|approve|apply)|(?:look|sound)s? (?:good|right|ok)|приступ|нач[аи]|продолж|prosseguir|começar|continuar|开始|继续/i;

/**
 * The plan that a model wrote as text in place of publishing it: a numbered list of steps. Questions, options to
 * choose from and findings are numbered too, and they give `undefined`. All steps are pending.
 */
export function planFromReply(text: string): Plan | undefined {
  try {
    return readReply(text);
  } catch (error) {
    if (error instanceof PlanError) return undefined;
    throw error;
  }
}

function readReply(text: string): Plan | undefined {
  const { texts, textOutside } = unwrap(text.split(/\r\n?|\n/));
  const page = readPage(toLines(texts, 1));
  const { title, task, notes, spans } = divide(page, anySteps(page));
  const [first] = spans;
  if (!first || spans.some(({ start }) => start.marker?.count === undefined)) return undefined;
  const { steps } = stepsOf(spans.map((span) => draftOf(span, false)));
  if (steps.filter(isQuestion).length * 2 >= steps.length || steps.some((step) => OPTION.test(step.title)))
    return undefined;

  const before = texts.slice(0, first.start.line.number - 1).filter((line) => line.trim());
  const closing = [...texts, ...textOutside].findLast((line) => line.trim()) ?? "";
  const inList = /^\s/.test(closing) || readMarker(closing) !== undefined;
  if (!introducesSteps(before.at(-1) ?? "", inList ? "" : closing)) return undefined;
  return {
    title,
    task,
    notes: joinParagraphs([textOutside.join("\n"), notes]),
    limits: {},
    steps: steps.map(({ done, ...step }) => ({ ...step, status: "pending" })),
    revision: 1,
    status: "ready",
  };
}

/** Judges a list by the line above it and the reply's last line. */
function introducesSteps(leadIn: string, closing: string): boolean {
  const lastSentence = leadIn.split(/[.!。]\s/).at(-1) ?? "";
  const topic = topicOf(lastSentence);
  if (topic === "steps" || topic === "plan")
    return !ASKS_USER.test(lastSentence) && !(ASKS_USER.test(closing) && !isHeading(leadIn));
  if (ASKS_USER.test(leadIn) || ASKS_USER.test(closing) || REPORTS.test(lastSentence) || asks(lastSentence))
    return false;
  return !asks(closing) || OFFERS_TO_START.test(closing);
}

function isHeading(line: string): boolean {
  return line.startsWith("#");
}

function isQuestion({ title, details = "" }: Step): boolean {
  return asks(title) || QUESTION_WORD.test(title) || asks(details.split("\n", 1)[0] ?? "");
}

function asks(text: string): boolean {
  return splitSpans(text).some((part, index) => index % 2 === 0 && QUESTION.test(part));
}
