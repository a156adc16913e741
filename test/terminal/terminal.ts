import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import headless from "@xterm/headless";
import { expect, onTestFinished, vi } from "vitest";
import { isRunning } from "../../src/system/processes.ts";
import { launch } from "../support/cli.ts";
import { folder } from "../support/folders.ts";

export const KEY = {
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  shiftTab: "\x1b[Z",
  up: "\x1b[A",
  down: "\x1b[B",
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) - 96),
  paste: (text) => `\x1b[200~${text}\x1b[201~`,
};

const PATIENCE = { timeout: 30_000, interval: 15 };

/** A shell's part: it sizes the terminal, starts the command, and notes the terminal's settings before and after. */
const SHELL = `
  stty cols $COLS rows $ROWS; tty > $NOTES/tty; stty -g > $NOTES/before
  sh -c 'echo $$ > $NOTES/pid; exec "$NODE" "$WAYMARK" $FLAGS \${TASK:+"$TASK"}'; code=$?
  stty -g > $NOTES/after; echo "[exit $code]"`;

/** Starts `waymark` on a machine of test/support/cli.ts, in a pseudo-terminal whose screen a terminal emulator keeps. */
export async function openTerminal(machine, { columns = 80, rows = 40, env = {}, flags = [], task = "" } = {}) {
  const notes = folder();
  const note = (name) => readFileSync(join(notes, name), "utf8").trim();
  const emulator = new headless.Terminal({ cols: columns, rows, allowProposedApi: true });
  const given = { NODE: process.execPath, WAYMARK: machine.command, FLAGS: flags.join(" "), TASK: task, NOTES: notes };
  const pty = launch("script", ["--quiet", "--flush", "--command", SHELL, "/dev/null"], {
    input: null,
    cwd: machine.cwd,
    env: { ...machine.env, ...given, COLS: columns, ROWS: rows, SHELL: "/bin/sh", TERM: "xterm-256color", ...env },
  });
  pty.child.stdout.on("data", (text) => emulator.write(text));

  const lines = (from) => {
    const buffer = emulator.buffer.active;
    return Array.from({ length: buffer.length - from }, (_, row) => buffer.getLine(from + row));
  };
  const textOf = (from) =>
    lines(from)
      .map((line) => line.translateToString(true).trimEnd())
      .join("\n")
      .trimEnd();

  const terminal = {
    emulator,
    /** All that the command wrote, escape codes included. */
    raw: () => pty.printed.stdout,
    screen: () => textOf(emulator.buffer.active.baseY),
    /** The screen and what has scrolled off it. */
    text: () => textOf(0),
    /** Whether any line was too long, so that the terminal had to break it. */
    overflows: () => lines(0).some((line) => line.isWrapped),
    /** The palette number of the colour that this text starts in, or -1 for the default. */
    colourOf(text) {
      const line = lines(0).findLast((candidate) => candidate.translateToString().includes(text));
      return line.getCell(line.translateToString().indexOf(text)).getFgColor();
    },
    press: (...keys) => void pty.child.stdin.write(keys.join("")),
    enter: (text) => terminal.press(text, KEY.enter),
    shows: (pattern) => vi.waitFor(() => expect(terminal.text()).toMatch(pattern), PATIENCE),
    hides: (pattern) => vi.waitFor(() => expect(terminal.screen()).not.toMatch(pattern), PATIENCE),
    /** Waits until the screen is exactly this, leaving out the folder, the time and the token count, which vary. */
    becomes: (screen) => vi.waitFor(() => expect(steady(terminal.screen())).toBe(dedent(screen)), PATIENCE),
    /** Picks an item of the open menu. */
    async choose(label) {
      await terminal.shows(new RegExp(`^[❯ ] ${label}[\\s\\S]*enter confirm`, "m"));
      const selected = () => terminal.screen().match(/^❯ .*/gm).at(-1);
      for (let was = selected(); !was.match(new RegExp(`^❯ ${label}`)); was = selected()) {
        terminal.press(KEY.down);
        await vi.waitFor(() => expect(selected()).not.toBe(was), PATIENCE);
      }
      terminal.press(KEY.enter);
    },
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      execFileSync("stty", ["-F", note("tty"), "cols", `${newColumns}`, "rows", `${newRows}`]);
    },
    signal: (name) => process.kill(Number(note("pid")), name),
    /** Waits for the end, asserts that the terminal is as it was found, and gives the exit code. */
    async restored() {
      await terminal.shows(/\[exit \d+\]/);
      const last = (...codes) =>
        codes.toSorted((a, b) => terminal.raw().lastIndexOf(b) - terminal.raw().lastIndexOf(a))[0];
      expect(note("after")).toBe(note("before"));
      expect(emulator.modes).toMatchObject({ bracketedPasteMode: false, sendFocusMode: false });
      expect(last("\x1b[?25h", "\x1b[?25l"), "the cursor is shown").toBe("\x1b[?25h");
      expect(last("\x1b[>4;0m", "\x1b[>4;2m"), "keys are reported plainly").toBe("\x1b[>4;0m");
      return Number(/\[exit (\d+)\]/.exec(terminal.text())[1]);
    },
    leave() {
      terminal.press(KEY.ctrl("d"));
      return terminal.restored();
    },
  };
  await terminal.shows("shift+tab");
  // Left to the hang-up, it would still be writing while its folders are removed.
  onTestFinished(async () => {
    if (existsSync(join(notes, "after")) || !isRunning(Number(note("pid")))) return;
    terminal.signal("SIGTERM");
    await terminal.shows(/\[exit \d+\]/);
  });
  return terminal;
}

function steady(screen) {
  return screen
    .replace(/^Waymark \/.*/m, "Waymark PROJECT")
    .replace(/^[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] (.*)\(\d+s/m, "* $1(0s")
    .replace(/^( {2}(?:Chat|Plan|Agent)) shift\+tab.*/m, "$1 …");
}

function dedent(text) {
  const lines = text.split("\n").slice(1);
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines
    .map((line) => line.slice(margin))
    .join("\n")
    .trimEnd();
}
