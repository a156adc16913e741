const LANGUAGES = ["en", "ru", "pt"] as const;

export type Language = (typeof LANGUAGES)[number];

/** The first of the browser's languages that the panel speaks. */
export function chooseLanguage(preferred: readonly string[]): Language {
  const spoken = preferred.flatMap((tag) => LANGUAGES.filter((name) => name === tag.toLowerCase().split("-")[0]));
  return spoken[0] ?? "en";
}

interface Grammar {
  number(amount: number): string;
  /** The form for this amount. A form that is left out falls back on `other`. */
  form(amount: number, forms: Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }): string;
  list(numbers: number[]): string;
}

export function grammarOf(language: Language): Grammar {
  const plurals = new Intl.PluralRules(language);
  const numbers = new Intl.NumberFormat(language);
  const lists = new Intl.ListFormat(language);
  return {
    number: (amount) => numbers.format(amount),
    form: (amount, forms) => forms[plurals.select(amount)] ?? forms.other,
    list: (items) => lists.format(items.map(String)),
  };
}
