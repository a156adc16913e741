import { expect, onTestFinished, test, vi } from "vitest";
import { emptyView } from "../session/view.ts";
import { Attention } from "./attention.ts";

const ENDED = { type: "run_ended", outcome: "completed" };

function sent({ how, env = {}, inputs = ["\x1b[O"], event = ENDED, after = 0 }) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  let codes = "";
  const attention = new Attention(how, env, (more) => (codes += more));
  attention.start();
  for (const input of inputs) attention.takesInput(input);
  vi.advanceTimersByTime(after);
  codes = "";
  attention.take(event, {
    ...emptyView,
    title: "4;\x1b\\\x9c\nx",
    outcome: event.outcome,
    requests: event.request ? [{}] : [],
  });
  return codes;
}

const iTerm = { TERM_PROGRAM: "iTerm.app" };

test.each([
  [{}, "\x07"],
  [{ env: iTerm }, "\x1b]9;Waymark: Done · 4;⟨U+001B⟩\\⟨U+009C⟩ x\x07"],
  [{ env: iTerm, event: { type: "request", request: {} } }, expect.stringContaining("Needs you")],
  [{ env: { ...iTerm, TMUX: "1" } }, "\x07"],
  [{ env: iTerm, how: "bell" }, "\x07"],
  [{ how: "title" }, ""],
  [{ how: "off" }, ""],
  [{ event: { ...ENDED, outcome: "interrupted" } }, ""],
  [{ inputs: ["\x1b[O", "\x1b[I"] }, ""],
  [{ inputs: ["a"] }, ""],
  [{ inputs: ["a"], after: 11_000 }, "\x07"],
])("with %j the terminal gets %j", (given, codes) => {
  expect(sent(given)).toEqual(codes);
});
