# A plan whose later steps build on the first. The form of an entry is in tasks.ts.

three-steps:
  task: Show the weather in Fahrenheit.
  project:
    package.json: '{ "type": "module" }'
    README.md: "# weather\n\nPrints the temperature in Celsius.\n"
    src/report.js: |
      export function report(city, celsius) {
        return `${city}: ${celsius} C`;
      }
    test/convert.js: |
      import assert from "node:assert";
      import { toFahrenheit } from "../src/convert.js";
      assert.equal(toFahrenheit(100), 212);
    test/report.js: |
      import assert from "node:assert";
      import { report } from "../src/report.js";
      assert.equal(report("Oslo", 10), "Oslo: 50 F");
  steps:
    - title: Write the conversion
      details: Export `toFahrenheit(celsius)`.
      file: src/convert.js
      check: node test/convert.js
      solution: "export const toFahrenheit = (celsius) => (celsius * 9) / 5 + 32;\n"
      hidden: |
        const { toFahrenheit } = await import("../src/convert.js");
        assert.deepEqual([toFahrenheit(0), toFahrenheit(-40)], [32, -40]);
    - title: Report in Fahrenheit
      details: 'Import `toFahrenheit` from `./convert.js`, so that `report("Oslo", 10)` returns `Oslo: 50 F`.'
      file: src/report.js
      check: node test/report.js
      solution: "import { toFahrenheit } from './convert.js';\nexport const report = (city, c) => `${city}: ${toFahrenheit(c)} F`;\n"
      hidden: |
        assert.equal((await import("../src/report.js")).report("Rome", 30), "Rome: 86 F");
        assert.match(read("src/report.js"), /convert\.js/);
    - title: Say in the README that the temperature is in Fahrenheit
      file: README.md
      check: grep -q Fahrenheit README.md
      solution: { replace: Celsius, with: Fahrenheit }
      hidden: |
        assert.match(read("README.md"), /^# weather\s.*Fahrenheit/is);
