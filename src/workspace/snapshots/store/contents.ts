import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { partsOf, type Version } from "../versions.ts";
import { GitError, whyNotStarted } from "./git.ts";
import type { ObjectStore } from "./object-store.ts";

/** A version's bytes, or `undefined` where they were pruned or are damaged. Await each call before the next. */
export type ReadContent = (version: Version) => Promise<Buffer | undefined>;

/** Calls `work` with a reader of versions. git is started at most once, and only for bytes that lie in a pack. */
export async function readingContents<T>(store: ObjectStore, work: (read: ReadContent) => Promise<T>): Promise<T> {
  let packs: PackReader | undefined;
  try {
    return await work(async (version) => {
      const { id } = partsOf(version);
      const loose = store.get(id);
      if (loose) return loose;
      packs ??= new PackReader(store);
      return packs.read(id).catch((error) => {
        // git gives up at a damaged object, so the next one needs a new reader.
        if (!(error instanceof GitError)) throw error;
        packs?.close();
        packs = undefined;
        return undefined;
      });
    });
  } finally {
    packs?.close();
  }
}

class PackReader {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly output: AsyncIterator<Buffer>;
  private failure: Error = new GitError("A snapshot could not be read: git cat-file ended early.");

  constructor(store: ObjectStore) {
    const months = store.objectFolders().map((folder) => `"${folder.replace(/["\\]/g, "\\$&")}"`);
    const env = { GIT_DIR: store.dir, GIT_ALTERNATE_OBJECT_DIRECTORIES: months.join(":") };
    this.child = store.git.start(["cat-file", "--batch"], { cwd: store.dir, env });
    this.child.on("error", (error) => {
      this.failure = whyNotStarted(error, store.dir);
    });
    this.child.stderr.resume();
    this.output = this.child.stdout[Symbol.asyncIterator]();
  }

  /** The answer is `ID missing`, or `ID blob SIZE` and that many bytes; each part ends with a newline. */
  async read(id: string): Promise<Buffer | undefined> {
    this.child.stdin.write(`${id}\n`);
    let head = await this.nextChunk();
    while (!head.includes("\n")) head = Buffer.concat([head, await this.nextChunk()]);
    const start = head.indexOf("\n") + 1;
    const size = / blob (\d+)\n/.exec(head.toString("latin1", 0, start))?.[1];
    if (size === undefined) return undefined;
    const answer = Buffer.alloc(start + Number(size) + 1);
    for (let filled = head.copy(answer); filled < answer.length; )
      filled += (await this.nextChunk()).copy(answer, filled);
    return answer.subarray(start, -1);
  }

  close(): void {
    this.child.stdin.end();
    this.child.stdout.destroy();
  }

  private async nextChunk(): Promise<Buffer> {
    const { done, value } = await this.output.next();
    if (done) throw this.failure;
    return value;
  }
}
