import { expect, test } from "vitest";
import { expectsFailure, mayRun, namesFile, onlyLooks, runsTests } from "./command.ts";

test.each([
  ["grep -q 'a; node b' README.md && test -f x", true],
  ["! git grep -q old", true],
  ["cat script | sh", false],
  ['test "$(node a.js)" = 2', false],
  ["find . -exec sh {} +", false],
])("`%s` only looks: %s", (check, answer) => expect(onlyLooks(check)).toBe(answer));

test.each([
  ["! npm test", true],
  ["pytest; test $? -eq 1", true],
  ["npm test && ! grep -q old a.js", false],
  ["node -e 'process.exit(! ok)'", false],
])("`%s` expects a failure: %s", (check, answer) => expect(expectsFailure(check)).toBe(answer));

test.each([
  ["sh ./ci/go.sh", "ci/go.sh", true],
  ["cd ci && sh go.sh", "ci/go.sh", true],
  ["python -m ci.go", "ci/go.py", true],
  ["sh ci/ago.sh", "go.sh", false],
])("`%s` names %s: %s", (check, path, answer) => expect(namesFile(check, path)).toBe(answer));

test.each([
  ["pytest tests/test_a.py", false],
  ["cd . && pytest -q tests/test_a.py::test_one", false],
  ["pytest", true],
  ["pytest tests/test_a.py tests", true],
  ["pytest tests/test_a.py && make check", true],
  ["pytest --ignore tests/test_a.py", true],
  ["pytest tests/test_*.py", true],
  ["pytest tests/test_a.py $MORE", true],
  ["cd app && pytest ../tests/test_b.py", true],
  ["python -m unittest test_b.Cases", true],
])("`%s` may run tests/test_b.py: %s", (check, answer) => expect(mayRun(check, "tests/test_b.py")).toBe(answer));

test.each([
  ["node --test", true],
  ["node_modules/.bin/mocha", true],
  ["cargo test", true],
  ["for file in spec/*; do", true],
  ["tsc && node build.js", false],
  ['throw new Error("expected a tapestry", this.t);', false],
])("`%s` runs tests: %s", (text, answer) => expect(runsTests(text)).toBe(answer));
