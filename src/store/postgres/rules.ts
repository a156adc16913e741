import { createHash } from "node:crypto";
import type { RuleStore } from "../../engine/store-port.ts";
import type { Rule } from "../../session/events.ts";
import { type RuleRow, ruleOf, storable, subjectOf } from "../common.ts";
import type { Connection } from "./connection.ts";

/** Stands in an index for text of any length and any characters. */
export function digestOf(...texts: string[]): string {
  return createHash("sha256").update(JSON.stringify(texts)).digest("base64");
}

export function ruleStore(db: Connection, key: string): RuleStore {
  /** The latest `limit` rules that meet a condition, oldest first. Its values start at `$3`. */
  async function select(condition: string, values: unknown[] = [], limit?: number): Promise<Rule[]> {
    const sql = `SELECT id, text, about FROM $own.rules WHERE key = $1 AND (${condition}) ORDER BY id DESC LIMIT $2`;
    return (await db.rows<RuleRow>(sql, [key, limit, ...values])).map(ruleOf).reverse();
  }

  return {
    async add(rule, topic = ""): Promise<Rule> {
      const [text, about] = [storable(rule), storable(topic)];
      const subject = subjectOf(about);
      const [row] = await db.rows<RuleRow>(
        `INSERT INTO $own.rules (key, digest, subject, text, about, folded) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (key, digest) DO UPDATE SET key = excluded.key RETURNING id, text, about`,
        [key, digestOf(subject, text), subject, text, subject ? about : null, text.toLowerCase()],
      );
      return ruleOf(row as RuleRow);
    },
    async remove(id): Promise<boolean> {
      if (!/^[1-9]\d{0,17}$/.test(id)) return false;
      return (await db.rows("DELETE FROM $own.rules WHERE key = $1 AND id = $2 RETURNING 1", [key, id])).length > 0;
    },
    all: () => select("true"),
    about(named): Promise<Rule[]> {
      const subjects = named.map(storable).map(subjectOf);
      return select(`subject = ANY($3)${subjects.includes("") ? "" : " AND subject != ''"}`, [subjects]);
    },
    aboutGlobs: () => select("subject ~ '[*?{[]'"),
    async version(): Promise<string> {
      // Ids are not committed in order, so the highest need not change with an addition. Their sum does.
      const sql =
        "SELECT count(*) || ' of ' || sum(id) || ' up to ' || max(id) AS version FROM $own.rules WHERE key = $1";
      return (await db.rows<{ version: string | null }>(sql, [key]))[0]?.version ?? "";
    },
    async overview(limit): ReturnType<RuleStore["overview"]> {
      const [{ generalCount = 0, subjectCount = 0, subjects = [] } = {}] = await db.rows<{
        generalCount: number;
        subjectCount: number;
        subjects: string[];
      }>(
        `SELECT (count(*) FILTER (WHERE subject = ''))::integer AS "generalCount",
           count(DISTINCT nullif(subject, ''))::integer AS "subjectCount",
           ARRAY(SELECT about FROM $own.rules WHERE id IN (
             SELECT max(id) FROM $own.rules WHERE key = $1 AND subject != '' GROUP BY subject ORDER BY 1 DESC LIMIT $2
           ) ORDER BY id) AS subjects
         FROM $own.rules WHERE key = $1`,
        [key, limit],
      );
      const general = generalCount > 0 ? await select("subject = ''", [], limit) : [];
      return { general, generalCount, subjects, subjectCount };
    },
    search: (words, limit) =>
      select(
        "strpos(subject, $3) > 0 OR strpos(folded, $3) > 0 OR (subject != '' AND strpos($3, subject) > 0)",
        [subjectOf(storable(words))],
        limit,
      ),
  };
}
