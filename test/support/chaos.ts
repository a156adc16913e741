import fc from "fast-check";
import { parsePlan } from "waymark";
import { call, done, together } from "./agents.ts";

// Random model replies and random user commands, for tests of what must hold however they interleave.

export const PLAN = `---
only: ["src/**"]
---
1. A
   - check: \`coin\`
2. B
   - after: none
3. C
   - after: s1
   - check: \`pass\`
4. D
`;

const id = fc.constantFrom("s1", "s2", "s3", "s4", "s5");
const check = fc.constantFrom("pass", "coin");
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const weighted = (pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const proposal = fc.record({
  steps: fc.array(
    fc.record({ id: optional(id), title: fc.constantFrom("X", "Y"), check: optional(check), before: optional(id) }),
    { maxLength: 2 },
  ),
  remove: optional(fc.tuple(id)),
  limits: optional(fc.constantFrom({ only: ["**"] }, { never: ["gen"] }, { outside: ["curl"] })),
  reason: fc.constant("It is needed."),
});

const oneCall = weighted([
  [6, fc.constant(done())],
  [3, fc.constantFrom(call("look"), call("write"), call("pay"))],
  [3, proposal.map((args) => call("update_plan", args))],
  [2, fc.constantFrom(call("ask_user", { question: "Which?" }), call("finish", { outcome: "failed", summary: "No." }))],
  [1, fc.constantFrom(call("nothing"), call("finish"))],
]);

const reply = weighted([
  [8, oneCall],
  [2, fc.tuple(oneCall, oneCall).map((calls) => together(...calls))],
  [2, fc.constantFrom({ text: "Hm." }, { text: "" }, { text: "1. Add it\n2. Test it" })],
  [1, fc.constantFrom({ failure: "overflow" }, { failure: "unavailable" }, { ...call("look"), tokens: 17_000 })],
]);

const mode = fc.constantFrom("chat", "plan", "agent", "agent");
const edit = fc.oneof(
  fc.record({ type: fc.constant("add"), step: fc.constant({ title: "Mine" }), before: optional(id) }),
  fc.record({ type: fc.constant("move"), id, before: optional(id) }),
  fc.record({ type: fc.constant("reword"), id, check }),
  fc.record({ type: fc.constant("delete"), id }),
);
const typed = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });

/** A test fills in the revision and the request that the user sees. `restart` closes the agent and makes another. */
const command = weighted([
  [5, typed("start", { until: fc.option(id, { nil: undefined, freq: 1 }), parallel: fc.constantFrom(1, 3) })],
  [4, typed("answer", { approved: fc.boolean(), text: fc.constant("That.") })],
  [
    3,
    typed("message", { text: fc.constantFrom("Go on with care.", "yes"), mode: optional(mode), apply: fc.boolean() }),
  ],
  [3, fc.oneof(typed("skip", { step: id }), typed("retry", { step: id }), typed("undo", { step: optional(id) }))],
  [3, fc.oneof(typed("resume"), typed("pause"), typed("interrupt"), typed("mode", { mode }))],
  [2, typed("edit", { edits: fc.tuple(edit) })],
  [
    1,
    fc.oneof(
      typed("restart"),
      typed("redo"),
      typed("delete_plan"),
      typed("import", { plan: fc.constant(parsePlan(PLAN)) }),
    ),
  ],
]);

export const scenario = fc.record({
  attended: fc.boolean(),
  yes: fc.boolean(),
  replies: fc.array(reply, { minLength: 10, maxLength: 30 }),
  coins: fc.array(fc.boolean(), { maxLength: 8 }),
  /** `ticks` of the event loop pass after each command. */
  acts: fc.array(fc.record({ command, ticks: fc.nat(8) }), { minLength: 5, maxLength: 20 }),
});
