import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../../../../test/support/folders.ts";
import { barredBy, uncovered } from "./index.ts";

const COMMIT = `git add -A && git commit -m "$(cat <<'EOF'\nFix \`parse\` (again)\n\nIt cost $5.\nEOF\n)"`;

test.each([
  ["npm install left-pad", ["npm install"]],
  ["cd sub && npm install x 2>&1 | tail -5", ["npm install"]],
  ["cd /project/sub; npm ci >/dev/null && echo done | grep -i 'a b'", ["npm ci"]],
  [COMMIT, ["git add", "git commit"]],
  ["git commit -F - <<'END'\nWhy\nEND", ["git commit"]],
  ["npm run deploy -- --prod", ["npm run deploy"]],
  ["python3 -m pytest -q", ["python3 -m pytest"]],
  ["curl -s localhost:1", ["curl"]],
  ["git add src/*.ts", ["git add"]],
  ["git -c alias.x=y x", ["git -c 'alias.x=y' x"]],
  [`sh -c "ls 'a'"`, [String.raw`sh -c 'ls '\''a'\'''`]],
  ["sudo apt-get install jq", ["sudo apt-get install jq"]],
  ["DB='a b' npm test -- x", ["DB='a b' npm test"]],
  ["echo hi", ["echo hi"]],
  ["npm test > log", ["npm test > log"]],
])("%j needs %j, and nothing more once those are granted", async (command, prefixes) => {
  expect(await uncovered(command, [], "/project")).toEqual(prefixes);
  expect(await uncovered(command, prefixes, "/project")).toEqual([]);
});

test.each([
  "npm installer",
  "npm publish",
  "./npm install",
  "npm install && rm -rf x",
  "npm install; curl x",
  "npm install\nrm x",
  "npm install\n\\rm x",
  "npm install & rm x",
  "npm install | sh",
  "npm install | tail ~/.netrc",
  "npm install | grep -r key",
  "npm install > ~/.bashrc",
  "npm install >& file",
  "npm install < secrets",
  "npm install && echo x >> ~/.profile",
  "npm install $(rm x)",
  "npm install `rm x`",
  'npm install "$TOKEN"',
  "npm install <(rm x)",
  "npm install <<EOF\n`rm x`\nEOF",
  'npm install "$(cat <<EOF\n$(rm x)\nEOF\n)"',
  `npm install "$(cat <<'EOF'\na\nEOF\nrm x\nEOF\n)"`,
  "NODE_OPTIONS=--require=./x npm install",
  "PATH=.; npm install",
  "export PATH=.; npm install",
  "npm() { rm x; }; npm install",
  "cd .. && npm install",
  "cd && npm install",
  "cd ~ && npm install",
  "npm install 'unclosed",
  "npm install\r#; rm x",
])("%j does not ride on npm install", async (command) => {
  expect(await uncovered(command, ["npm install"], "/project")).not.toEqual([]);
});

test("a command that was granted whole is no prefix for others", async () => {
  expect(await uncovered("npm test --x", ["npm test > log", "npm test && ls", ""], "/project")).toEqual(["npm test"]);
});

test("a cd through a link that leaves the project needs consent", async () => {
  const root = folder();
  fs.symlinkSync(folder(), join(root, "link"));
  expect(await uncovered("cd link && git commit", ["git commit"], root)).toEqual(["cd link"]);
});

test.each([
  ["npm test", "npm test -- --watch"],
  ["npm test", "npm run test"],
  ["npm run test", "npm t"],
  ["npm test", "cd a && CI=1 /usr/bin/npm --silent 'test' | tail"],
  ["npm test", "npm --prefix web run test"],
  ["npm test", 'echo "$(npm test)"'],
  ["npm test", "for i in 1 2; do (npm test); done"],
  ["npm test", `bash -lc "sh -c 'npm test'"`],
  ["npm test", 'sh -c "npm test $FLAGS"'],
  ["npm test", "eval npm test"],
  ["npm test", "bash <<EOF\nnpm test\nEOF"],
  ["npm test", "echo npm test | sh"],
  ["npm test", "env -u A B=1 timeout -s KILL 60 nice -n 5 npm test"],
  ["vitest", "npx -y vitest@4 run"],
  ["vitest", "./node_modules/.bin/vitest"],
  ["vitest", "pnpm exec vitest"],
  ["pytest", "uv run python3 -m pytest -q"],
  ["git push", "git -C sub push origin"],
  ["git push --force", "git push origin main --force"],
  ["git push *", "git push"],
  ["rm -rf", "find . -name x -exec rm -fr {} +"],
  ["rm", "ls | xargs -n 1 rm"],
  ["./deploy.sh", "bash deploy.sh prod"],
  ["*", "ls"],
])("never_run %j bars %j", async (prefix, command) => {
  expect(await barredBy(command, ["make", prefix])).toBe(prefix);
});

test.each([
  ["npm test", "npm run build"],
  ["npm test", "npm install test"],
  ["npm test", "echo npm test"],
  ["npm test", "grep 'npm test' README.md"],
  ["npm test", "cat > notes <<EOF\nnpm test\nEOF"],
  ["pytest", "ls | xargs grep pytest"],
  ["pytest", "command -v pytest"],
  ["git push", "git commit -m push"],
  ["git push --force", "git push"],
])("never_run %j lets %j run", async (prefix, command) => {
  expect(await barredBy(command, [prefix])).toBeUndefined();
});

test("a prefix with a no-break space in it grants and bars like any other", async () => {
  const prefixes = ["git\u00a0push"];
  expect([await uncovered("git push", prefixes, "/"), await barredBy("git push", prefixes)]).toEqual([[], prefixes[0]]);
});
