import { expect, test } from "vitest";
import { holdsCases, isRunnerSettings, isTestFile } from "./test-files.ts";

function kindOf(path) {
  if (isRunnerSettings(path)) return "settings";
  if (holdsCases(path)) return "cases";
  return isTestFile(path, ["qa/**"]) ? "support" : "code";
}

test.each([
  ["cases", "src/a.test.tsx test.js tests.c pkg/a_test.go app/tests.py test_a.py src/FooTest.java a_spec.rb"],
  ["support", "tests/util.py testutil/a.go src/__snapshots__/a.snap golden/a.txt a.approved.txt App.Tests/A.cs qa/a"],
  ["settings", "a/conftest.py pytest.ini vitest.config.mts .mocharc.yml tests/__init__.py __mocks__/fs.js pytest.py"],
  ["code", "src/latest.ts contest/a.py src/Contest.java src/testing.ts app/__init__.py inspect.js tsconfig.json"],
])("these are %s: %s", (kind, paths) => {
  expect(paths.split(" ").filter((path) => kindOf(path) !== kind)).toEqual([]);
});
