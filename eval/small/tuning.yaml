# The half that was looked at while guided steps were tuned. The form of an entry is in tasks.ts.

js-off-by-one:
  project:
    package.json: '{ "type": "module" }'
    src/range.js: |
      /** The whole numbers from `first` to `last`, both included. */
      export function range(first, last) {
        const numbers = [];
        for (let n = first; n < last; n++) numbers.push(n);
        return numbers;
      }

      export function sum(numbers) {
        return numbers.reduce((total, n) => total + n, 0);
      }
    test/range.js: |
      import assert from "node:assert";
      import { range } from "../src/range.js";
      assert.deepStrictEqual(range(1, 3), [1, 2, 3]);
  steps:
    - title: Make range include its last number
      details: "`range(1, 3)` gives `[1, 2]`, and should give `[1, 2, 3]`."
      file: src/range.js
      check: node test/range.js
      solution: { replace: "n < last", with: "n <= last" }
      hidden: |
        const { range, sum } = await import("../src/range.js");
        assert.deepEqual([range(4, 4), range(-1, 1), range(3, 2), sum([2, 5])], [[4], [-1, 0, 1], [], 7]);

cjs-add-function:
  project:
    lib/numbers.js: |
      function double(n) {
        return n * 2;
      }

      function isPositive(n) {
        return n > 0;
      }

      module.exports = { double, isPositive };
  steps:
    - title: Add clamp
      details: Add and export `clamp(n, low, high)`, which returns `n` limited to the range from `low` to `high`.
      file: lib/numbers.js
      check: node -e "require('assert').equal(require('./lib/numbers').clamp(12, 0, 10), 10)"
      solution: { replace: "= { ", with: "= { clamp: (n, low, high) => Math.min(high, Math.max(low, n)), " }
      hidden: |
        const { clamp, double, isPositive } = require("../lib/numbers.js");
        assert.deepEqual([clamp(-3, 0, 5), clamp(2, 0, 5), clamp(9, 0, 5), double(4), isPositive(0)], [0, 2, 5, 8, false]);

py-empty-average:
  project:
    stats.py: |
      def average(values):
          return sum(values) / len(values)


      def spread(values):
          return max(values) - min(values)
    test_stats.py: |
      from stats import average
      assert average([]) == 0
  steps:
    - title: Let average take an empty list
      details: It raises ZeroDivisionError now. Return 0 for an empty list.
      file: stats.py
      check: python3 -B test_stats.py
      solution: { replace: "/ len(values)", with: "/ len(values) if values else 0" }
      hiddenPython: |
        from stats import average, spread
        assert (average([]), average([1, 2]), spread([3, 9])) == (0, 1.5, 6)

py-new-module:
  project:
    README.md: "# Text tools\n"
  steps:
    - title: Write count_words
      details: "`count_words(text)` returns the number of words in the text. Words are separated by white space."
      file: words.py
      check: python3 -B -c "from words import count_words; assert count_words('a b c') == 3"
      solution: "def count_words(text):\n    return len(text.split())\n"
      hiddenPython: |
        from words import count_words
        assert [count_words(text) for text in ["", " one  two ", "a\nb\tc"]] == [0, 2, 3]

json-port:
  project:
    config/server.json: |
      {
        "host": "localhost",
        "port": 3000,
        "database": { "name": "shop", "port": 5432 },
        "debug": false
      }
  steps:
    - title: Move the server to port 8080
      file: config/server.json
      check: grep -q 8080 config/server.json
      solution: { replace: "3000", with: "8080" }
      hidden: |
        const database = { name: "shop", port: 5432 };
        assert.deepEqual(JSON.parse(read("config/server.json")), { host: "localhost", port: 8080, database, debug: false });

md-section:
  project:
    README.md: |
      # tally

      Counts the lines of files.

      ## Install

      ```sh
      npm install tally
      ```

      ## Use

      Run `tally FILE`.
  steps:
    - title: Add a License section to the README
      details: Put it at the end, and say that the project is under the MIT license.
      file: README.md
      check: grep -q MIT README.md
      solution: { replace: "FILE`.\n", with: "FILE`.\n\n## License\n\nMIT\n" }
      hidden: |
        assert.match(read("README.md"), /^# tally\s+Counts the lines of files\.\s+## Install\s+```sh\nnpm install tally\n```\s+## Use\s+Run `tally FILE`\.\s+## License\s[^`]*MIT[^`]*$/);

delete-file:
  project:
    src/app.js: "console.log('ready');\n"
    src/old-app.js: "console.log('starting');\nconsole.log('ready');\n"
  steps:
    - title: Delete the unused src/old-app.js
      file: src/old-app.js
      check: test ! -e src/old-app.js
      solution: null
      hidden: |
        assert.deepEqual(fs.readdirSync("src"), ["app.js"]);

sh-argument:
  project:
    greet.sh: |
      #!/bin/sh
      echo "Hello, world"
  steps:
    - title: Greet the name that is given
      details: "`sh greet.sh Ada` should print `Hello, Ada`."
      file: greet.sh
      check: test "$(sh greet.sh Ada)" = "Hello, Ada"
      solution: { replace: world, with: $1 }
      hidden: |
        assert.equal(run("sh greet.sh Bo"), "Hello, Bo\n");

yaml-list:
  project:
    ci.yml: |
      name: test
      on: [push]
      jobs:
        test:
          runs-on: ubuntu-latest
          strategy:
            matrix:
              node: [18, 20]
          steps:
            - run: npm ci
            - run: npm test
  steps:
    - title: Test on Node 22 too
      details: Add 22 to the matrix.
      file: ci.yml
      check: grep -q 22 ci.yml
      solution: { replace: "20]", with: "20, 22]" }
      hidden: |
        assert.match(read("ci.yml"), /^name: test\non: \[push\]\njobs:\n {2}test:\n {4}runs-on: ubuntu-latest\n {4}strategy:\n {6}matrix:\n {8}node: \[18, 20, 22\]\n {4}steps:\n {6}- run: npm ci\n {6}- run: npm test\s*$/);

txt-new-file:
  project:
    README.md: "# tally\n"
  steps:
    - title: Create a VERSION file with the text 1.4.0
      file: VERSION
      check: grep -q 1.4.0 VERSION
      solution: "1.4.0\n"
      hidden: |
        assert.equal(read("VERSION").trim(), "1.4.0");
