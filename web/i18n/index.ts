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

export const formatCompact = new Intl.NumberFormat(language, { notation: "compact" }).format;
export const formatPercent = new Intl.NumberFormat(language, { style: "percent" }).format;

const formatMinutes = new Intl.NumberFormat(language, { style: "unit", unit: "minute", unitDisplay: "narrow" }).format;
const formatHours = new Intl.NumberFormat(language, { style: "unit", unit: "hour", unitDisplay: "narrow" }).format;
const formatDay = new Intl.DateTimeFormat(language, { month: "short", day: "numeric" }).format;

export function formatAge(time: number): string {
  const age = Date.now() - time;
  if (age < MINUTE) return t.now;
  if (age < HOUR) return formatMinutes(Math.floor(age / MINUTE));
  return age < DAY ? formatHours(Math.floor(age / HOUR)) : formatDay(time);
}
