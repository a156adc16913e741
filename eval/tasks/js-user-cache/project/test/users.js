import assert from "node:assert/strict";
import { createDatabase } from "../src/database.js";
import { createUsers } from "../src/users.js";

const database = createDatabase(["Ana"]);
const users = createUsers(database);
assert.deepEqual([users.find(0).name, users.find(0).name, database.reads], ["Ana", "Ana", 1]);
