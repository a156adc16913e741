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

/** Nothing is made ahead, since loading a language's data takes time and a page needs only one. */
export function grammarOf(language: Language): Grammar {
  return {
    number: (amount) => amount.toLocaleString(language),
    form: (amount, forms) => forms[new Intl.PluralRules(language).select(amount)] ?? forms.other,
    list: (items) => new Intl.ListFormat(language).format(items.map(String)),
  };
}
