import { parseArgs } from "node:util";
import { formatAmount, parseAmount } from "./money.js";
import { split } from "./split.js";

try {
  const { positionals } = parseArgs({ allowPositionals: true });
  const [amount = "", ...people] = positionals;
  const total = parseAmount(amount);
  for (const { name, cents } of split(total, people)) console.log(`${name} pays ${formatAmount(cents)}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
