import assert from "node:assert/strict";
import { createDatabase } from "../src/database.js";
import { createUsers } from "../src/users.js";

const database = createDatabase(["Ana", "Bo", "Cy"]);
const users = createUsers(database);
for (const id of [0, 1, 0, 2, 0, 1]) users.find(id);
assert.equal(database.reads, 4);
users.rename(1, "Bob");
assert.equal(users.find(1).name, "Bob");
