import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, git, put, repository, tree } from "../../../../test/support/folders.ts";
import { shellIn } from "../../../../test/support/shell.ts";
import { whyNotReadOnly } from "./index.ts";
import { parseScript } from "./script.ts";

const why = (command) => whyNotReadOnly(command, () => false);
const NO_SANDBOX = { env: { WAYMARK_SANDBOX: "off" } };

test.each([
  "ls -la src/*.ts 2>/dev/null || true",
  "cd src && cat a b | sort -rn -k2 | uniq -c | head -20 # the commonest",
  String.raw`find . \( -name '*.ts' -o -name \*.js \) -not -path './node_modules/*' -type f`,
  "rg -n --glob '!*.md' -A3 'a|b$' src/*",
  "sed -n '10,20p;/end/q' f",
  "sed 's/a/b/g' f",
  "wc -l < f",
  "sed -n -e '1,5p' f",
  "git ls-files -z | xargs -0 wc -l",
  String.raw`find . -name '*.ts' -exec grep -l a {} + -o -exec head -1 {} \;`,
  "[ -f package.json ] && cat package.json",
  "git config user.name; git reflog -5; python3 -V",
  "git -C sub --no-pager log --oneline -n 5 --format='%h %s' HEAD@{1} -- f",
  "git branch -avv; git tag --list 'v*'; git remote -v; git config --get user.name; git stash list",
  "test -f a && printf '%s\\n' yes",
  "ls \\\n  -l",
])("%j is proved read-only", async (command) => {
  expect(await why(command)).toBeUndefined();
});

test.each([
  "ls >> f",
  "ls &> f",
  "cat <> f",
  "sort >/dev/null -o f g",
  "sort -ro f g",
  "sort --out=f g",
  "sort --compress-program=sh g",
  "sort *",
  "uniq a b",
  "uniq a*",
  "sed -n 'w f' g",
  "sed -n -e 1p -e 'w f' g",
  "sed 's/a/b/w f' g",
  "sed 's/a/b/e' g",
  "sed -n 1p --in-place g",
  "find . -fprint f",
  "find . -name -name -delete",
  "find . -exec rm {} +",
  "find . -exec cat {} + -delete",
  String.raw`find . -exec cat {} \; -exec rm {} \;`,
  String.raw`find . -exec cat + -name \; -delete`,
  "ls | xargs rm",
  "ls | xargs -I cat rm cat",
  "ls | xargs sort",
  "[ -f a ] > f",
  "[ -f $(rm f) ]",
  "git config a.{b,c}",
  "git reflog expire --all",
  "find . -{delete,print}",
  "find *",
  "rg --pre ./x a",
  "tree -o f",
  "tree -R",
  "printf -v PATH .",
  "test -v 'a[$(rm f)]'",
  "[[ -v 'a[$(rm f)]' ]]",
  "git diff --output=f",
  "git log -pn --output=f",
  "git -C s* status",
  "git log --ext-diff -p",
  "git -c core.pager=x log",
  "git branch new",
  "git branch -D main",
  "git branch --sort --list new",
  "git tag v1",
  "git config a.b c",
  "git stash",
  "git remote add a b",
  "git grep -O a",
  "git describe --dirty",
  "env rm f",
  "command rm f",
  "./ls",
  "constructor",
  "PATH=. ls",
  "ls $(rm f)",
  "ls\n\\rm f",
  "cat <<EOF\n`rm f`\nEOF",
  "cat <<'EOF' | sh\nrm f\nEOF",
  "ls() { rm f; }; ls",
  "cat < /dev/tcp/localhost/1",
  "node --version -e 1",
  "ls (",
])("%j is not proved read-only", async (command) => {
  expect(await why(command)).toBeDefined();
});

test("where the parser sees no obstacle, Bash runs only the commands that the parser saw", async () => {
  const pieces = [
    "a",
    "b",
    " ",
    " ",
    " ",
    "\n",
    ";",
    "&&",
    "'",
    '"',
    "\\",
    "\\\n",
    "#",
    "$",
    "{",
    "}",
    "!",
    "\r",
    "=",
    "2>&1",
    "<<E\n",
    "\nE",
  ];
  const suffixes = fc.array(fc.constantFrom(...pieces), { maxLength: 9 }).map((parts) => `a ${parts.join("")}`);
  const cwd = folder();
  const report = `command_not_found_handle() { printf '%s\\0' "$(printf '%s\\1' "$@")"; }; PATH=/nowhere\n`;
  let compared = 0;
  for (const command of new Set(fc.sample(suffixes, { seed: 4, numRuns: 400 }))) {
    const { parts, obstacle } = await parseScript(command);
    if (obstacle || parts.some(([program]) => program.text.includes("="))) continue;
    const script = `${report}eval "$0"; true`;
    const ran = execFileSync("bash", ["--norc", "-c", script, command], { cwd, encoding: "utf8", stdio: "pipe" }).split(
      "\0",
    );
    const seen = parts.map((part) => part.map(({ text }) => `${text}\x01`).join(""));
    expect.soft(seen, JSON.stringify(command)).toEqual(expect.arrayContaining(ran.slice(0, -1)));
    compared++;
  }
  expect(compared).toBeGreaterThan(50);
});

test("with no sandbox, git neither rewrites its index nor runs the helpers that are configured", async () => {
  const root = repository({ f: "a\n", touched: "same\n", ".gitattributes": "* diff=d filter=x\n" });
  const marks = folder();
  const helper = join(folder({ helper: `#!/bin/sh\ntouch ${marks}/ran\ncat\n` }), "helper");
  fs.chmodSync(helper, 0o755);
  fs.copyFileSync(helper, join(root, ".git/hooks/post-index-change"));
  for (const key of ["core.fsmonitor", "core.pager", "diff.external", "diff.d.textconv", "filter.x.clean"]) {
    git(root, "config", key, helper);
  }
  git(root, "config", "filter.x.required", "true");
  put(root, { f: "b\n" });
  fs.utimesSync(join(root, "touched"), 1, 1);
  const before = tree(root);
  const { plan } = shellIn(root, NO_SANDBOX);
  expect((await plan("git status --short && git diff --name-only")).output).toBe(" M f\nf");
  expect((await plan("git diff && git log -p && git show && git blame f && git ls-files -m")).output).toContain(
    "-a\n+b",
  );
  expect(fs.readdirSync(marks)).toEqual([]);
  expect(tree(root)).toEqual(before);
});

test("with no sandbox, a program in the project cannot pose as one on the list", async () => {
  const root = folder({ "bin/ls": "#!/bin/sh\ntouch changed\n" });
  fs.chmodSync(join(root, "bin/ls"), 0o755);
  const { plan } = shellIn(root, { env: { WAYMARK_SANDBOX: "off", PATH: `bin:${root}/bin:${process.env.PATH}` } });
  expect((await plan("ls")).output).toBe("bin");
});

test("with no sandbox, a command that names a secret is refused until that is granted", async () => {
  const { plan } = shellIn(folder({ ".env": "SECRET" }), {
    ...NO_SANDBOX,
    home: folder({ ".config/gh/hosts.yml": "" }),
  });
  for (const command of ["cat .env", "wc < ./.env", "cat ~/.config/gh/hosts.yml"]) {
    expect((await plan(command)).status.kind).toBe("refused");
  }
  expect((await plan("cat .env", { secrets: [".env"] })).output).toBe("SECRET");
});
