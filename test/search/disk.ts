import { execFileSync } from "node:child_process";
import fs from "node:fs";

const ROOMY = "size=1g";

/** Mounts a tmpfs, which needs a mount namespace of our own. Shrinking it gives every process a real ENOSPC. */
export function mountDisk(path) {
  const mount = (...args) => execFileSync("mount", [...args, path]);
  fs.mkdirSync(path);
  mount("-t", "tmpfs", "-o", ROOMY, "tmpfs");
  return {
    path,
    fill(freeBlocks) {
      // A tmpfs cannot shrink below its use, which a running process may raise between the two calls.
      for (let tries = 5; ; tries--) {
        const { blocks, bfree } = fs.statfsSync(path);
        try {
          return execFileSync("mount", ["-o", `remount,nr_blocks=${blocks - bfree + freeBlocks}`, path], {
            stdio: "pipe",
          });
        } catch (error) {
          if (tries === 0) throw error;
        }
      }
    },
    free: () => mount("-o", `remount,${ROOMY}`),
  };
}
