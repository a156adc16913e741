import type { RuleStore } from "../engine/store-port.ts";
import type { Rule } from "../session/events.ts";
import { type RuleRow, ruleOf, storable, subjectOf } from "./common.ts";
import type { Database } from "./database.ts";

export function ruleStore(db: Database, key: string): RuleStore {
  /** The latest `limit` rules that meet a condition, oldest first. */
  const select = (condition: string, values: string[], limit = -1): Rule[] =>
    db
      .rows<RuleRow>(
        `SELECT id, text, about FROM rules WHERE key = ? AND (${condition}) ORDER BY id DESC LIMIT ?`,
        key,
        ...values,
        limit,
      )
      .map(ruleOf)
      .reverse();

  return {
    async add(rule, topic = ""): Promise<Rule> {
      const [text, about] = [storable(rule), storable(topic)];
      const subject = subjectOf(about);
      return db.transaction(() => {
        const find = (): Rule | undefined => select("subject = ? AND text = ?", [subject, text])[0];
        const insert = "INSERT INTO rules (key, subject, text, about, folded) VALUES (?, ?, ?, ?, ?)";
        if (!find()) db.run(insert, key, subject, text, subject ? about : null, text.toLowerCase());
        return find() as Rule;
      });
    },
    remove: async (id) => db.run("DELETE FROM rules WHERE key = ? AND CAST(id AS TEXT) = ?", key, id) > 0,
    all: async () => select("1", []),
    about: async (subjects) =>
      select("subject IN (SELECT value FROM json_each(?))", [JSON.stringify(subjects.map(storable).map(subjectOf))]),
    aboutGlobs: async () => select("subject GLOB '*[*?{[]*'", []),
    async version(): Promise<string> {
      // A rule never changes and its id is never reused, so an addition raises the highest id and a removal alone lowers the count.
      const query = "SELECT count(*) || ' up to ' || max(id) AS version FROM rules WHERE key = ?";
      return db.rows<{ version: string | null }>(query, key)[0]?.version ?? "";
    },
    async overview(limit): ReturnType<RuleStore["overview"]> {
      const [counts] = db.rows<{ generalCount: number; subjectCount: number }>(
        "SELECT count(*) FILTER (WHERE subject = '') AS generalCount, count(DISTINCT nullif(subject, '')) AS subjectCount FROM rules WHERE key = ?",
        key,
      );
      const subjects = db.rows<{ about: string }>(
        "SELECT about, max(id) AS latest FROM rules WHERE key = ? AND subject != '' GROUP BY subject ORDER BY latest DESC LIMIT ?",
        key,
        limit,
      );
      const general = select("subject = ''", [], limit);
      return {
        generalCount: 0,
        subjectCount: 0,
        ...counts,
        general,
        subjects: subjects.map(({ about }) => about).reverse(),
      };
    },
    async search(words, limit): Promise<Rule[]> {
      const sought = subjectOf(storable(words));
      const condition = "instr(subject, ?) OR instr(folded, ?) OR (subject != '' AND instr(?, subject))";
      return select(condition, [sought, sought, sought], limit);
    },
  };
}
