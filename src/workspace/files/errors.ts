/** A refusal whose message says what happened and what to do next. */
export class FileError extends Error {
  override readonly name = "FileError";
}

const CAUSES: Record<string, string> = {
  EACCES: "permission is denied",
  EDQUOT: "the disk quota is used up",
  EEXIST: "a part of the path is a file, not a folder",
  EFBIG: "the file would be larger than this system allows",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "the name is too long",
  ENOSPC: "the disk is full",
  ENOTDIR: "a part of the path is a file, not a folder",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
};

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** A system error in words, without the real path, which in a copy is not the one that the model knows. */
export function causeOf(error: unknown): string | undefined {
  return CAUSES[codeOf(error)];
}
