/** How one language's tests are run. */
interface Runner {
  command: string;
  /** Exercism ships all but the first test turned off. This turns on, in a test file, those that Aider does. */
  enable?(tests: string): string;
}

export const LANGUAGES = {
  cpp: { command: 'mkdir -p build && cd build && cmake -DEXERCISM_RUN_ALL_TESTS=1 -G "Unix Makefiles" .. && make' },
  go: { command: "go test ./..." },
  java: {
    command: "sh ./gradlew test --offline",
    enable: (tests) => tests.replace(/@Disabled\([^)]*\)\s*\n/g, ""),
  },
  javascript: {
    command: "vitest run --globals",
    // Vitest has no `xit`, whose tests Aider leaves off.
    enable: (tests) => tests.replace(/\bxtest\(/g, "test(").replace(/\bxit\(/g, "it.skip("),
  },
  python: { command: "pytest" },
  rust: { command: "cargo test --offline -- --include-ignored" },
} satisfies Record<string, Runner>;

export type Language = keyof typeof LANGUAGES;

export function runnerOf(language: Language): Runner {
  return LANGUAGES[language];
}
