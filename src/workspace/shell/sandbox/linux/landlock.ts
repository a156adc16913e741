// Since Linux 7.1, Landlock can keep a process to the Unix sockets that it made itself, wherever and whenever another
// appears. Mounts cannot promise that: in Agent mode the project is the real folder, and the host may listen in it.
import { execFile } from "node:child_process";
import type { Env } from "../../../../system/env.ts";

/** Node cannot make a system call of its own choosing. This is the system's Perl, which no command can replace. */
export const PERL = "/usr/bin/perl";

/** From the kernel's `landlock.h` and its table of system calls, which x64 and arm64 share here. */
const [CREATE_RULESET, ADD_RULE, RESTRICT_SELF] = [444, 445, 446];
const [ASK_VERSION, PATH_BENEATH] = [1, 1];
const [MOVE_FILES, REACH_SOCKETS] = [1 << 13, 1 << 16];
const FIRST_VERSION_WITH_SOCKETS = 9;

/** Any rule set stops files from moving between folders unless it allows that, so this one does. */
const CONFINE = `
sub fail { print STDERR "The sandbox could not confine Unix sockets: $!\\n"; exit 126 }
my $handled = pack "Q", ${MOVE_FILES | REACH_SOCKETS};
my $rules = syscall ${CREATE_RULESET}, $handled, 8, 0;
fail if $rules < 0;
sub allow {
  open my $folder, "<", $_[0] or fail;
  my $rule = pack "Ql", $_[1], fileno $folder;
  syscall(${ADD_RULE}, $rules, ${PATH_BENEATH}, $rule, 0) == 0 or fail;
}
allow "/", ${MOVE_FILES};
my $shared = shift;
allow $shared, ${REACH_SOCKETS} if $shared;
syscall(${RESTRICT_SELF}, $rules, 0) == 0 or fail;
%ENV = map { /^_(.+)/s ? ($1, $ENV{$_}) : () } keys %ENV;
exec { $ARGV[0] } @ARGV or fail;`;

let answer: Promise<boolean> | undefined;

export function canConfineSockets(): Promise<boolean> {
  const ask = `print syscall ${CREATE_RULESET}, 0, 0, ${ASK_VERSION}`;
  answer ??= new Promise((resolve) =>
    execFile(PERL, ["-f", "-e", ask], { env: {} }, (error, version) =>
      resolve(!error && Number(version) >= FIRST_VERSION_WITH_SOCKETS),
    ),
  );
  return answer;
}

/**
 * The command, kept to its own sockets and those under `shared`. It does not start if that fails. Its variables travel
 * under other names, since one such as `PERL5OPT` or `LD_PRELOAD` would run code before the rules hold.
 */
export function confined(argv: string[], env: Env, shared = ""): { argv: string[]; env: Env } {
  return {
    argv: [PERL, "-f", "-e", CONFINE, "--", shared, ...argv],
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [`_${name}`, value])),
  };
}
