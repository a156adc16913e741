import { randomBytes, randomUUID } from "node:crypto";
import { chmod, mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, WaymarkError } from "../text/errors.ts";

const TOKEN = /^[\w-]{43}$/;

/** The panel's token. It is kept in the state folder, so that an open tab still works after a restart. */
export async function loadToken(state: string): Promise<string> {
  const file = join(state, "web-token");
  try {
    const kept = (await readFile(file, "utf8").catch(() => "")).trim();
    if (!TOKEN.test(kept)) return await newToken(state, file);
    await chmod(file, 0o600);
    return kept;
  } catch (error) {
    throw new WaymarkError(
      "invalid",
      `Cannot keep the panel's token in ${state}: ${messageOf(error)}. Set WAYMARK_HOME to a folder that you can write.`,
    );
  }
}

async function newToken(state: string, file: string): Promise<string> {
  const token = randomBytes(32).toString("base64url");
  const unfinished = `${file}.${randomUUID()}`;
  await mkdir(state, { recursive: true, mode: 0o700 });
  await writeFile(unfinished, token, { mode: 0o600 });
  await rename(unfinished, file);
  return token;
}
