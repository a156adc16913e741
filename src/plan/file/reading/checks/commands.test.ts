import { expect, test } from "vitest";
import { parsePlan } from "../../parse.ts";

const checkOf = (body) => parsePlan(`### Task 1: Alpha\n${body}`).steps[0].check;

test.each([
  ["Verify: `go test ./...` passes", "go test ./..."],
  ["Verify: `npx tsc --noEmit` reports no errors", "npx tsc --noEmit"],
  ["Verify: `grep -q wick README.md`", "grep -q wick README.md"],
  ["Run: `cd a && make`\nExpected: PASS\nRun:\n```sh\npytest\n```\n\nExpected: 3 passed", "(cd a && make) && pytest"],
  ["Mend the failing tests.\nVerify: `npm test` passes", "npm test"],
  ["- check: `Rscript run.R`", "Rscript run.R"],
])("%j is a check", (body, check) => {
  expect(checkOf(body)).toBe(check);
});

test.each([
  "Verify: `grep oldName src`",
  "- check: `grep oldName src` returns nothing",
  "Verify: `npm run dev`",
  "Verify: `npm run test:watch`",
  "Verify: `docker compose up`",
  "Verify: `curl localhost:3000/test`",
  "Verify: `git status`",
  "Verify: `npm install vitest`",
  "Verify: `npm test | tail -5`",
  "Verify: `npm test || true`",
  "Verify: `pytest <your test>`",
  "Verify: `cd /Users/ann/app && npm test`",
  "Verify: `npm test` shows 12 tests",
  "Verify: `npm test` does not pass yet",
  "Verify: `npm test`\nExpected: FAIL",
  "Verify: npm run build prints the size",
  "Check: make the test page load",
  "Check: `./test/data.json`",
  "Verify:\n```sh\nnpm test\n# should fail\n```",
  "Run: `npm test`",
  "Run: `npm test`\nExpected: PASS except for the old failures",
  "Run: `npm test`\nExpected: PASS\nRun: `npm test`\nExpected: FAIL",
  "Run: `npm test`\nExpected: PASS\nRun: `npm test -- new`\nExpected: FAIL",
  "Run: `pytest`\nExpected: no tests ran, exits 0",
  "Write the failing tests.\nVerify: `npm test`",
  "Verify: `npm test`\n  - They must fail for now",
  "This is the red phase.\nVerify:\n```sh\nnpm test\n```",
  "Run: `git commit -m test`\nExpected: success",
])("%j is only text", (body) => {
  expect(checkOf(body)).toBeUndefined();
});
