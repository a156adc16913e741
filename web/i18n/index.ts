import { type Catalogue, en } from "./en.ts";
import { chooseLanguage } from "./language.ts";
import { pt } from "./pt.ts";
import { ru } from "./ru.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export const language = chooseLanguage(globalThis.navigator?.languages ?? []);

/** Everything that the panel says, in the browser's language. */
export const t: Catalogue = { en, ru, pt }[language];

export const formatCount = numbers({});
export const formatCompact = numbers({ notation: "compact" });
export const formatPercent = numbers({ style: "percent" });

const formatMinutes = numbers({ style: "unit", unit: "minute", unitDisplay: "narrow" });
const formatHours = numbers({ style: "unit", unit: "hour", unitDisplay: "narrow" });
const formatDay = onFirstUse(() => new Intl.DateTimeFormat(language, { month: "short", day: "numeric" }));

const formatCents = numbers({ style: "currency", currency: "USD" });
const formatLess = numbers({ style: "currency", currency: "USD", maximumSignificantDigits: 2 });

/** A small amount keeps two digits that count, so that it never reads as nothing. */
export function formatDollars(amount: number): string {
  return amount > 0 && amount < 0.1 ? formatLess(amount) : formatCents(amount);
}

function numbers(options: Intl.NumberFormatOptions): (value: number) => string {
  return onFirstUse(() => new Intl.NumberFormat(language, options));
}

/** Making a format loads its locale's data, which would hold up the first paint. */
function onFirstUse(make: () => { format(value: number): string }): (value: number) => string {
  let made: ReturnType<typeof make> | undefined;
  return (value) => {
    made ??= make();
    return made.format(value);
  };
}

export function formatAge(time: number): string {
  const age = Date.now() - time;
  if (age < MINUTE) return t.now;
  if (age < HOUR) return formatMinutes(Math.floor(age / MINUTE));
  return age < DAY ? formatHours(Math.floor(age / HOUR)) : formatDay(time);
}
