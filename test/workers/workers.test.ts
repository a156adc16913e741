import { describe } from "vitest";
import { postgresForFile } from "../support/postgres.ts";
import { database } from "./database.ts";
import { methods } from "./methods.ts";
import { options } from "./options.ts";
import { takeover } from "./takeover.ts";

// The parts share one server.
const postgres = postgresForFile();
for (const part of [methods, options, takeover, database]) describe(part.name, () => part(postgres));
