import type { Step } from "../plan/plan.ts";

/** One action of the tour's script, and what it says while it takes it. */
export interface TourMove {
  progress: string;
  /** Its name in the `next_moves` of earlier moves. */
  label: string;
  tool: string;
  args: Record<string, unknown>;
}

/** No step needs another, so the user may reorder or delete any of them. */
export interface TourStep {
  step: Pick<Step, "id" | "title" | "details" | "files" | "check">;
  moves: TourMove[];
  summary: string;
  /** A first attempt that passes the step's own check and breaks that of the step `breaks`, and the moves that mend it. */
  slip?: { breaks: string; moves: TourMove[]; mend: TourMove[] };
}

export const TOUR_TASK =
  "Make the shares add up to the bill, add a --tip option, and accept amounts like 1,250.00. Test each change.";

export const TOUR_PLAN = {
  title: "Exact shares, tips and large amounts",
  notes:
    "A script wrote this plan, not a model. The engine, the sandbox and the checks are real.\n" +
    "split() rounds every share down, so 100.00 between three people loses a cent.",
  limits: { only: ["src/**", "test/**"] },
};

export const TOUR_STUDY: TourMove[] = [
  read("src/split.js", "Starting with how a bill is split."),
  read("src/money.js", "Every share is rounded down. Now for how amounts are read."),
  {
    progress: "Amounts take no separators. Confirming that a cent goes missing.",
    label: "split 100.00 three ways",
    tool: "run_command",
    args: { command: "node src/cli.js 100.00 Ana Ben Cho" },
  },
];

const READ_AMOUNTS = read("src/money.js", "Looking at the pattern for amounts.");
const AMOUNTS = "  const match = /^(\\d+)(?:\\.(\\d{1,2}))?$/.exec(text);";
const WITHOUT_COMMAS = `  const plain = /^\\d{1,3}(,\\d{3})+(\\.|$)/.test(text) ? text.replace(/,(?=\\d{3})/g, "") : text;`;
const PLAIN_AMOUNTS = AMOUNTS.replace("(text)", "(plain)");
const ONLY_WITH_CENTS = "  const match = /^(\\d+)\\.(\\d{1,2})$/.exec(plain);";
const DROPPING_COMMAS = "Dropping the commas only where they group thousands.";
const TEST_THOUSANDS = test(
  "test/thousands.test.js",
  'import { parseAmount } from "../src/money.js";',
  "commas may group thousands, and nothing else",
  `assert.equal(parseAmount("1,250.00"), 125000);
  assert.throws(() => parseAmount("12,50"), /Not an amount/);`,
);

export const TOUR_STEPS: TourStep[] = [
  {
    step: {
      id: "cents",
      title: "Share out the cents that are left over",
      details: "The first people in the list pay one cent more each.",
      files: ["src/split.js", "test/cents.test.js"],
      check: "node --test test/cents.test.js",
    },
    moves: [
      read("src/split.js", "Finding where the cents are lost."),
      edit(
        "src/split.js",
        "Giving the remainder to the first people, a cent each.",
        "  return people.map((name) => ({ name, cents: share }));",
        `  const left = cents % people.length;
  return people.map((name, index) => ({ name, cents: index < left ? share + 1 : share }));`,
      ),
      test(
        "test/cents.test.js",
        'import { split } from "../src/split.js";',
        "the shares add up to the bill",
        `const shares = split(10000, ["Ana", "Ben", "Cho"]).map(({ cents }) => cents);
  assert.deepEqual(shares, [3334, 3333, 3333]);`,
      ),
    ],
    summary: "The first people pay the cents that are left over, so the shares add up.",
  },
  {
    step: {
      id: "tip",
      title: "Add a --tip option",
      details: "A percentage, added before the split and rounded to a whole cent.",
      files: ["src/cli.js", "test/tip.test.js"],
      check: "node --test test/tip.test.js",
    },
    moves: [
      read("src/cli.js", "Seeing how the arguments are read."),
      edit(
        "src/cli.js",
        "Adding the tip to the total before it is split.",
        `  const { positionals } = parseArgs({ allowPositionals: true });
  const [amount = "", ...people] = positionals;
  const total = parseAmount(amount);`,
        `  const options = { tip: { type: "string", default: "0" } };
  const { positionals, values } = parseArgs({ allowPositionals: true, options });
  const [amount = "", ...people] = positionals;
  const tip = Number(values.tip);
  if (!(tip >= 0)) throw new Error(\`Not a percentage: \${values.tip}\`);
  const total = Math.round((parseAmount(amount) * (100 + tip)) / 100);`,
      ),
      test(
        "test/tip.test.js",
        'import { execFileSync } from "node:child_process";',
        "a tip is added before the bill is split",
        `const printed = execFileSync(process.execPath, ["src/cli.js", "80", "Ana", "Ben", "--tip", "10"]);
  assert.equal(String(printed), "Ana pays 44.00\\nBen pays 44.00\\n");`,
      ),
    ],
    summary: "--tip PERCENT is added to the bill before it is split.",
  },
  {
    step: {
      id: "thousands",
      title: "Accept commas between thousands",
      details: "1,250.00 is an amount. 12,50 is still refused, since it could mean 12.50.",
      files: ["src/money.js", "test/thousands.test.js"],
      check: "node --test test/thousands.test.js",
    },
    moves: [
      READ_AMOUNTS,
      edit("src/money.js", DROPPING_COMMAS, AMOUNTS, `${WITHOUT_COMMAS}\n${PLAIN_AMOUNTS}`),
      TEST_THOUSANDS,
    ],
    slip: {
      breaks: "tip",
      moves: [
        READ_AMOUNTS,
        edit("src/money.js", DROPPING_COMMAS, AMOUNTS, `${WITHOUT_COMMAS}\n${ONLY_WITH_CENTS}`),
        TEST_THOUSANDS,
      ],
      mend: [
        edit(
          "src/money.js",
          "My pattern refuses a plain 80, which the tip's test uses. Making the cents optional again.",
          ONLY_WITH_CENTS,
          PLAIN_AMOUNTS,
        ),
      ],
    },
    summary: "parseAmount accepts commas between thousands, and refuses them elsewhere.",
  },
];

function read(path: string, progress: string): TourMove {
  return { progress, label: `read ${path}`, tool: "read_file", args: { path } };
}

function edit(path: string, progress: string, old_text: string, new_text: string): TourMove {
  return { progress, label: `edit ${path}`, tool: "edit_file", args: { path, old_text, new_text } };
}

function test(path: string, imports: string, name: string, body: string): TourMove {
  const head = `import assert from "node:assert/strict";\nimport { test } from "node:test";\n${imports}`;
  const content = `${head}\n\ntest("${name}", () => {\n  ${body}\n});\n`;
  return { progress: `Testing that ${name}.`, label: `write ${path}`, tool: "write_file", args: { path, content } };
}
