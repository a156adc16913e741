import fs from "node:fs";
import { createInterface } from "node:readline";
import { answer } from "./answers.mjs";

const { tools, noisy, silent, stubborn, pidFile } = JSON.parse(process.argv[2] ?? "{}");

if (pidFile) fs.writeFileSync(pidFile, String(process.pid));
if (stubborn) {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}
for await (const line of createInterface({ input: process.stdin })) {
  if (noisy) {
    console.log('NOISE\n{"level":"NOISE"}\n{"jsonrpc":"2.0","id":999,"result":{}}');
    console.error("NOISE".repeat(50_000));
  }
  const reply = answer(JSON.parse(line), tools);
  if (reply && !silent) console.log(JSON.stringify(reply));
}
