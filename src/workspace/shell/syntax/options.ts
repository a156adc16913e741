import { isOption } from "./words.ts";

/** Whether a program only reads when it is given these arguments. */
export type Rule = (args: string[]) => boolean;

/**
 * The operands, if every option is on the list. The list holds options as they are typed, and `=` ends one that takes a
 * value: `-n -k= --key=`. A long option may carry its value after `=` either way. Abbreviations are not on the list.
 */
export function operandsOf(args: string[], list: string): string[] | undefined {
  const known = new Set(list.split(/\s+/));
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--") return [...operands, ...args.slice(index + 1)];
    if (!isOption(arg)) {
      operands.push(arg);
      continue;
    }
    const values = arg.startsWith("--") ? valuesAfterLong(arg, known) : valuesAfterShort(arg, known);
    // The option's value must not look like an option, in case the program reads it as one.
    if (values === undefined || (values > 0 && isOption(args[index + 1] ?? ""))) return undefined;
    index += values;
  }
  return operands;
}

/** How many of the following words belong to the option; `undefined` where it is not known. */
function valuesAfterLong(arg: string, known: Set<string>): number | undefined {
  const name = arg.replace(/=.*/s, "");
  if (known.has(`${name}=`)) return name === arg ? 1 : 0;
  return known.has(name) ? 0 : undefined;
}

function valuesAfterShort(arg: string, known: Set<string>): number | undefined {
  for (let index = 1; index < arg.length; index++) {
    if (known.has(`-${arg[index]}=`)) return index === arg.length - 1 ? 1 : 0;
    if (!known.has(`-${arg[index]}`) && !/\d/.test(arg.charAt(index))) return undefined;
  }
  return 0;
}

/** A rule that allows only these options, and only operands for which `accepts` is true. */
export function only(list: string, accepts: Rule = () => true): Rule {
  return (args) => {
    const operands = operandsOf(args, list);
    return operands !== undefined && accepts(operands);
  };
}

export const none: Rule = (args) => args.length === 0;
