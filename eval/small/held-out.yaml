# The half that was not run with guided steps until their tuning had ended. The form of an entry is in tasks.ts.

js-new-module:
  project:
    package.json: '{ "type": "module" }'
    test/capitalize.js: |
      import assert from "node:assert";
      import { capitalize } from "../src/capitalize.js";
      assert.equal(capitalize("word"), "Word");
  steps:
    - title: Write capitalize
      details: Export `capitalize(text)`, which makes the first letter upper case and leaves the rest as it is.
      file: src/capitalize.js
      check: node test/capitalize.js
      solution: "export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);\n"
      hidden: |
        const { capitalize } = await import("../src/capitalize.js");
        assert.deepEqual(["two words", "iPhone", "A"].map((text) => capitalize(text)), ["Two words", "IPhone", "A"]);

cjs-to-esm:
  project:
    package.json: '{ "type": "module" }'
    src/paths.js: |
      const path = require("node:path");

      function extensionOf(file) {
        return path.extname(file).slice(1);
      }

      module.exports = { extensionOf };
  steps:
    - title: Turn src/paths.js into an ES module
      details: Use `import` and a named `export` in place of `require` and `module.exports`.
      file: src/paths.js
      check: node -e "import('./src/paths.js').then((paths) => paths.extensionOf('a.txt'))"
      solution: "import path from 'node:path';\nexport const extensionOf = (file) => path.extname(file).slice(1);\n"
      hidden: |
        const { extensionOf } = await import("../src/paths.js");
        assert.deepEqual([extensionOf("a/b.tar.gz"), extensionOf("Makefile")], ["gz", ""]);
        assert.doesNotMatch(read("src/paths.js"), /require\(|module\.exports/);

py-add-method:
  project:
    stack.py: |
      class Stack:
          def __init__(self):
              self.items = []

          def push(self, item):
              self.items.append(item)

          def pop(self):
              return self.items.pop()
    test_stack.py: |
      from stack import Stack
      stack = Stack()
      stack.push(1)
      assert stack.peek() == 1
  steps:
    - title: Add Stack.peek
      details: It returns the top item without removing it, or None if the stack is empty.
      file: stack.py
      check: python3 -B test_stack.py
      solution:
        {
          replace: "    def pop",
          with: "    def peek(self):\n        return self.items[-1] if self.items else None\n\n    def pop",
        }
      hiddenPython: |
        from stack import Stack
        stack = Stack()
        assert stack.peek() is None
        stack.push("a")
        stack.push("b")
        assert [stack.peek(), stack.pop(), stack.peek()] == ["b", "b", "a"]

remove-script:
  project:
    scripts/deploy.sh: "echo deploying\n"
    scripts/migrate_2019.py: "print('moving the old accounts')\n"
  steps:
    - title: Remove the obsolete migration script
      details: Nothing uses it any more.
      file: scripts/migrate_2019.py
      check: "! ls scripts | grep -q migrate"
      solution: null
      hidden: |
        assert.deepEqual(fs.readdirSync("scripts"), ["deploy.sh"]);

json-script:
  project:
    package.json: |
      {
        "name": "tally",
        "version": "2.1.0",
        "scripts": {
          "test": "node --test"
        },
        "license": "MIT"
      }
  steps:
    - title: Add a start script
      details: "`npm start` should run `node server.js`."
      file: package.json
      check: node -e "require('assert')(require('./package.json').scripts.start)"
      solution: { replace: '"test":', with: '"start": "node server.js", "test":' }
      hidden: |
        const scripts = { test: "node --test", start: "node server.js" };
        assert.deepEqual(JSON.parse(read("package.json")), { name: "tally", version: "2.1.0", scripts, license: "MIT" });

md-typos:
  project:
    docs/guide.md: |
      # Guide

      You will recieve a key by email.

      1. Open the settings.
      2. Paste the key.

      If you do not recieve it, ask again.
  steps:
    - title: Correct the spelling of "recieve" in the guide
      file: docs/guide.md
      check: "! grep -q recieve docs/guide.md"
      solution: { replace: recieve, with: receive }
      hidden: |
        const lines = ["# Guide", "You will receive a key by email.", "1. Open the settings.", "2. Paste the key.", "If you do not receive it, ask again."];
        assert.deepEqual(read("docs/guide.md").split("\n").filter(Boolean), lines);

ini-setting:
  project:
    app.ini: |
      [server]
      timeout = 30
      workers = 2

      [logging]
      level = debug
      file = app.log
  steps:
    - title: Set the log level to warning
      file: app.ini
      check: grep -qi 'level = warning' app.ini
      solution: { replace: debug, with: warning }
      hiddenPython: |
        import configparser
        settings = configparser.ConfigParser()
        settings.read("app.ini")
        assert dict(settings["server"]) == {"timeout": "30", "workers": "2"}
        assert dict(settings["logging"]) == {"level": "warning", "file": "app.log"}

css-rule:
  project:
    site.css: |
      body {
        color: #222;
        margin: 0;
      }

      a {
        color: blue;
      }
  steps:
    - title: Underline links on hover
      details: Add a rule for `a:hover`.
      file: site.css
      check: grep -q 'a:hover' site.css
      solution: { replace: "a {", with: "a:hover { text-decoration: underline; }\na {" }
      hidden: |
        const css = read("site.css").replace(/\/\*.*?\*\/|\s/gs, "");
        for (const rule of [/body\{color:#222;margin:0;\}/, /(^|\})a\{color:blue;/, /(^|\})a:hover\{[^}]*text-decoration:underline/]) assert.match(css, rule);

js-remove-logs:
  project:
    cart.js: |
      function total(items) {
        console.log("items", items);
        let cents = 0;
        for (const item of items) {
          console.log("adding", item.name);
          cents += item.price * item.quantity;
        }
        return cents;
      }

      module.exports = { total };
  steps:
    - title: Remove the debug output from cart.js
      details: Delete the `console.log` calls.
      file: cart.js
      check: "! grep -q console.log cart.js"
      solution: "exports.total = (items) => items.reduce((cents, item) => cents + item.price * item.quantity, 0);\n"
      hidden: |
        assert.doesNotMatch(read("cart.js"), /console/);
        assert.equal(require("../cart.js").total([{ price: 3, quantity: 2 }, { price: 1, quantity: 1 }]), 7);

sql-column:
  project:
    schema.sql: |
      CREATE TABLE users (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL
      );

      CREATE TABLE posts (
        id INTEGER PRIMARY KEY,
        user_id INTEGER REFERENCES users (id),
        body TEXT
      );
  steps:
    - title: Give users an email column of type TEXT
      file: schema.sql
      check: grep -q email schema.sql
      solution: { replace: "NOT NULL", with: "NOT NULL,\n  email TEXT" }
      hiddenPython: |
        import sqlite3
        database = sqlite3.connect(":memory:")
        database.executescript(open("schema.sql").read())
        columns = lambda table: {row[1]: row[2] for row in database.execute(f"PRAGMA table_info({table})")}
        assert columns("users") == {"id": "INTEGER", "name": "TEXT", "email": "TEXT"}
        assert list(columns("posts")) == ["id", "user_id", "body"]
