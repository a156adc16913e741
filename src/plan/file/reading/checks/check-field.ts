import { matchFence, tidyBlock } from "../../syntax.ts";
import { dedent } from "../markdown/lines.ts";
import { readMarker } from "../markdown/markers.ts";
import type { Field } from "../steps/field.ts";
import { looksLikeCommand, looksLikeProse, soleSpan, splitSpans } from "../steps/values.ts";
import { allOf, commandsOfScript, expectsSuccess, givesVerdict } from "./commands.ts";

const DENIES = /\b(?:fail|error|red\b|nothing|empty|no (?:match|result|hit))/i;

interface Written {
  command: string;
  /** The words after it. */
  remark?: string;
}

/**
 * The command of a field such as `Verify:`, and whether that is all it says. In Waymark's `own` file or spelling, any
 * command is meant as a check. Elsewhere it must give a verdict, and the words about it, `expected` too, must ask for success.
 */
export function readCheck(field: Field): { check: string; whole: boolean } | undefined {
  const { own, expected, mayFail } = field;
  const meant = own || field.exact;
  const script = field.value ? undefined : scriptOf(field);
  if (script && meant) return { check: script, whole: true };
  if (!meant && expected && !expectsSuccess(expected)) return undefined;
  const goesWithoutSaying = Boolean(expected) || !mayFail;
  if (script && !goesWithoutSaying) return undefined;
  if (script) return commandsOfScript(script.split("\n")).map((check) => ({ check, whole: !script.includes("#") }))[0];

  const texts = field.value ? [field.value] : field.below.flatMap((line) => readMarker(line.text)?.title ?? []);
  const isCheck = ({ command, remark }: Written): boolean =>
    meant
      ? !DENIES.test(remark ?? "")
      : givesVerdict(command) && (remark?.trim() ? expectsSuccess(remark) : goesWithoutSaying);
  const found = texts.flatMap((text) => commandIn(text, field)).filter(isCheck);
  if (found.length === 0) return undefined;
  const commands = found.map(({ command }) => command);
  const said = field.value ? 1 : field.below.filter((line) => !line.blank).length;
  const whole = found.length === said && found.every(({ remark }) => remark === undefined);
  return { check: meant ? commands.join(" && ") : allOf(commands), whole };
}

/** Under a label other than "check", and among other words, only a well-known program makes a command. */
function commandIn(text: string, { label, exact, own }: Field): Written[] {
  const isCheck = /^check$/i.test(label);
  const sole = soleSpan(text);
  if (sole) return isCheck || looksLikeCommand(sole) ? [{ command: sole }] : [];
  const series = seriesIn(text);
  if (series) return [{ command: series.join(" && ") }];
  const [before = "", code, after = "", ...more] = splitSpans(text);
  if (code === undefined || looksLikeCommand(before)) {
    const bare = text.replace(/^["“]([^"“”]*)["”]$/, "$1");
    const isCommand =
      looksLikeCommand(bare) || (isCheck && (exact || /^\S+$|\s-|[/|&]/.test(bare)) && !looksLikeProse(bare));
    // With no backticks to say where the command ends, plain words after it may be the author's remark.
    if (!own && !exact && /\s(?:the|a|and|is|to|with|shows|prints|returns|works|gives)\s|(?:\s[a-z]+){4}/.test(bare))
      return [];
    return isCommand && !/\s(?:passes|succeeds|should|must|fails)\b/.test(bare) ? [{ command: bare }] : [];
  }
  const leadsTheLine = more.length === 0 && /^(?:run:?\s*)?$/i.test(before);
  return leadsTheLine && (looksLikeCommand(code) || (exact && /^\s*[(#]/.test(after)))
    ? [{ command: code, remark: after }]
    : [];
}

/** The commands of "`npm run lint` and `npm test`". */
function seriesIn(text: string): string[] | undefined {
  const parts = splitSpans(text);
  const commands = parts.filter((_, index) => index % 2 === 1);
  const joined = parts.every((part, index) => index % 2 === 1 || /^[,;.]? ?(?:and |then |and then |&& )?$/.test(part));
  return commands.length > 1 && joined && commands.every(looksLikeCommand) ? commands : undefined;
}

function scriptOf({ below, label }: Field): string | undefined {
  const [opener, ...rest] = below.filter((line) => line.literal);
  const language = opener && matchFence(opener.text)?.info;
  if (language === undefined || !/^(?:sh|bash|shell|zsh)?$/.test(language)) return undefined;
  const script = tidyBlock(
    dedent(rest.slice(0, -1))
      .map((line) => line.text)
      .join("\n"),
  );
  return /^check$/i.test(label) || looksLikeCommand(script) ? script : undefined;
}
