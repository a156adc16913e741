import { none, only, type Rule } from "./options.ts";

const DIFF = `-p -u -s -w -b -z -R -M -C -U -a -r -S= -G= --patch --no-patch --stat --numstat --shortstat --dirstat --summary
  --name-only --name-status --raw --cached --staged --unified --word-diff --color --no-color --diff-filter= --check
  --ignore-all-space --ignore-space-change --find-renames --no-renames --exit-code --quiet --relative --merge-base
  --no-ext-diff --no-textconv --no-index`;
const LOG = `${DIFF} -n= -L= -i -E --max-count= --skip= --oneline --graph --decorate --no-decorate --all --branches --tags
  --remotes --format --pretty --abbrev-commit --abbrev --date= --since= --until= --after= --before= --author= --grep=
  --follow --reverse --merges --no-merges --first-parent --left-right --count --parents --topo-order`;
const REFS = "--list --contains --merged --no-merged --points-at= --sort= --format= --no-color";

/** Without `--list`, an operand is the name of a branch or a tag to create. */
function listing(options: string): Rule {
  return (args) =>
    only(options, (names) => none(names) || /^(-l|--list|--contains|--merged)$/.test(args[0] ?? ""))(args);
}

function subcommands(rules: Record<string, Rule>): Rule {
  return ([name = "", ...args]) => Object.hasOwn(rules, name) && (rules[name]?.(args) ?? false);
}

const readsRepository = subcommands({
  "--version": none,
  status: only("-s -b -z -u -n -o -a -l --short --branch --porcelain --long --untracked-files --ignored"),
  diff: only(DIFF),
  log: only(LOG),
  show: only(LOG),
  "rev-list": only(LOG),
  shortlog: only("-s -n -e --summary --numbered --email --all --no-merges --since="),
  blame: only("-L= -w -s -e -l -M -C --porcelain --line-porcelain --date="),
  grep: only(`-n -i -l -L -c -w -v -E -F -P -I -h -H -o -e= -A= -B= -C= --cached --line-number --ignore-case --count
    --name-only --files-with-matches`),
  "ls-files": only("-c -o -m -d -i -s -z --cached --others --modified --deleted --ignored --stage --exclude-standard"),
  "ls-tree": only("-r -d -t -l -z --name-only --long --full-tree"),
  "cat-file": only("-p -t -s -e"),
  "merge-base": only("-a --all --is-ancestor --fork-point --octopus"),
  "rev-parse":
    only(`-q --short --verify --quiet --abbrev-ref --symbolic-full-name --show-toplevel --show-prefix --git-dir
    --git-common-dir --is-inside-work-tree`),
  describe: only("--tags --always --long --all --abbrev --exact-match --match="),
  "show-ref": only("--heads --tags --head --verify"),
  "for-each-ref": only(`${REFS} --count=`),
  "check-ignore": only("-v -q --verbose"),
  branch: listing(`${REFS} -l -a -r -v --all --remotes --verbose --show-current`),
  tag: listing(`${REFS} -l -n`),
  remote: (args) => only("-v --verbose", none)(args) || (args[0] === "get-url" && only("")(args)),
  config: ([first = "", ...rest]) =>
    /^(--get|--get-all|--get-regexp|--list|-l)$/.test(first)
      ? only("--show-origin")(rest)
      : /^\w+\.[\w.-]+$/.test(first) && none(rest),
  reflog: only("-n= --date=", none),
  stash: ([action, ...args]) => action === "list" && none(args),
  worktree: ([action, ...args]) => action === "list" && none(args),
});

export function gitOnlyReads(args: string[]): boolean {
  if (args[0] === "--no-pager") return gitOnlyReads(args.slice(1));
  // A pattern here could expand to a folder and a subcommand.
  if (args[0] === "-C") return !/[*?[{]/.test(args[1] ?? "") && gitOnlyReads(args.slice(2));
  return readsRepository(args);
}

/**
 * A Bash function to put before a command that has no sandbox. Left to itself, even `git status` rewrites the index and
 * runs what the configuration names: hooks, monitors, filters, diff drivers and signature checkers. `git diff` cannot
 * be told to leave the index alone, so it gets a copy. Submodules have configurations of their own, and are not entered.
 */
export const READ_ONLY_GIT = `git() (
  while :; do case $1 in -C) cd -P -- "$2" || exit; shift 2;; --no-pager) shift;; *) break;; esac; done
  export GIT_OPTIONAL_LOCKS=0 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=none GIT_TRACE2=0 GIT_TRACE2_EVENT=0 GIT_TRACE2_PERF=0
  settings=(-c core.fsmonitor= -c core.hooksPath=/dev/null -c core.splitIndex=false -c diff.submodule=short
    -c status.submoduleSummary=false -c submodule.recurse=false -c log.showSignature=false
    -c gpg.program=false -c gpg.ssh.program=false -c gpg.x509.program=false)
  while IFS= read -r name; do
    case $name in *=*) echo "git was not run: the filter $name cannot be turned off" >&2; exit 1;; esac
    settings+=(-c "$name=")
  done < <(command git config --name-only --get-regexp '^filter[.]')
  action=$1; shift
  case $action in
    status) set -- --ignore-submodules=dirty "$@";;
    blame) set -- --no-textconv "$@";;
    log|show) set -- --no-ext-diff --no-textconv "$@";;
    diff)
      set -- --no-ext-diff --no-textconv --ignore-submodules=dirty "$@"
      if index=$(command git rev-parse --git-path index 2>/dev/null) && [ -f "$index" ]; then
        spare=$(mktemp -d) && trap 'rm -rf "$spare"' EXIT && cp -p "$index" "$spare/index" || exit
        export GIT_INDEX_FILE=$spare/index
      fi;;
  esac
  command git "\${settings[@]}" "$action" "$@"
)
`;
