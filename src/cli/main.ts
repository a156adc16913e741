import { config } from "zod";
import { reportFailure } from "./output/errors.ts";
import { flush, watchOutput } from "./output/print.ts";
import { runProgram } from "./program.ts";

const args = process.argv.slice(2);

async function exit(code: number): Promise<never> {
  const written = await flush();
  process.exit(written || code !== 0 ? code : 1);
}

// Most schemas are used once or twice, so compiling them would cost more time than it saves.
config({ jitless: true });
watchOutput();
process.on("uncaughtException", (error) => exit(reportFailure(error, args)));
runProgram(args).then(exit, (error) => exit(reportFailure(error, args)));
