import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { checkout } from "../support/installed.ts";
import { pinnedReleases } from "./releases.ts";
import { OBSERVERS, observe } from "./surface.ts";

const dist = inject("dist");

test.concurrent.for(Object.keys(OBSERVERS))(
  "today's build keeps the %s of every release",
  { timeout: 180_000 },
  async (part) => {
    const today = await observe(part, { root: checkout, dist, compiled: join(dist, "../compiled") });
    const lost = pinnedReleases().flatMap(({ name, folder }) => {
      const pinned = readFileSync(join(folder, `${part}.txt`), "utf8")
        .trimEnd()
        .split("\n");
      return pinned.filter((fact) => !today.includes(fact)).map((fact) => `${name}: ${fact}`);
    });
    expect(lost).toEqual([]);
  },
);
