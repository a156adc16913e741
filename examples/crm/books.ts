import Database from "libsql";

export const PRODUCTS = {
  "SKU-205": { name: "personal course", price: 258 },
  "SKU-210": { name: "team course", price: 1290 },
  "SKU-220": { name: "online exercises", price: 315 },
};

export type Sku = keyof typeof PRODUCTS;

export interface Invoice {
  id: string;
  email: string;
  skus: Sku[];
  /** Before the discount. */
  total: number;
  discount_percent: number;
  discount: number;
  file: string;
  void_reason: string | null;
}

export interface Email {
  recipient_email: string;
  subject: string;
  message: string;
  files: string[];
}

const SCHEMA = `
  PRAGMA busy_timeout = 10000;
  CREATE TABLE IF NOT EXISTS invoices (
    number INTEGER PRIMARY KEY, email TEXT, skus TEXT, total REAL, discount_percent REAL, void_reason TEXT,
    id TEXT AS ('INV-' || number), file TEXT AS (id || '.pdf'), discount REAL AS (round(total * discount_percent / 100, 2))
  );
  CREATE TABLE IF NOT EXISTS outbox (recipient_email TEXT, subject TEXT, message TEXT, files TEXT);`;

/** The company's invoices and its outbox, in SQLite: in memory, or in a file that workers share. Nothing is really sent. */
export class Books {
  readonly #db: Database.Database;

  constructor(path = ":memory:") {
    this.#db = new Database(path);
    this.#db.exec(SCHEMA);
  }

  invoices(): Invoice[] {
    const columns = "id, email, skus, total, discount_percent, discount, file, void_reason";
    const rows = this.#db.prepare(`SELECT ${columns} FROM invoices ORDER BY number`).all();
    return (rows as (Invoice & { skus: string })[]).map((row) => ({ ...row, skus: JSON.parse(row.skus) }));
  }

  emails(): Email[] {
    const rows = this.#db.prepare("SELECT * FROM outbox ORDER BY rowid").all();
    return (rows as (Email & { files: string })[]).map((row) => ({ ...row, files: JSON.parse(row.files) }));
  }

  customer(address: string): { invoices: Invoice[]; emails: Email[] } {
    return {
      invoices: this.invoices().filter(({ email }) => email === address),
      emails: this.emails().filter(({ recipient_email }) => recipient_email === address),
    };
  }

  issue(email: string, skus: Sku[], discountPercent: number): Invoice {
    const total = skus.reduce((sum, sku) => sum + PRODUCTS[sku].price, 0);
    const { lastInsertRowid } = this.#db
      .prepare("INSERT INTO invoices (email, skus, total, discount_percent) VALUES (?, ?, ?, ?)")
      .run([email, JSON.stringify(skus), total, discountPercent]);
    return this.#invoice(`INV-${lastInsertRowid}`);
  }

  void(id: string, reason: string): Invoice {
    this.#db.prepare("UPDATE invoices SET void_reason = ? WHERE id = ?").run([reason, id]);
    return this.#invoice(id);
  }

  send({ recipient_email, subject, message, files }: Email): string {
    const known = this.invoices().map(({ file }) => file);
    const unknown = files.find((file) => !known.includes(file));
    if (unknown !== undefined) throw new Error(`There is no file ${unknown}. Only an invoice's file can be attached.`);
    this.#db
      .prepare("INSERT INTO outbox VALUES (?, ?, ?, ?)")
      .run([recipient_email, subject, message, JSON.stringify(files)]);
    return `Sent to ${recipient_email}.`;
  }

  close(): void {
    this.#db.close();
  }

  #invoice(id: string): Invoice {
    const found = this.invoices().find((invoice) => invoice.id === id);
    if (!found) throw new Error(`There is no invoice ${id}.`);
    return found;
  }
}
