import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Env } from "../../system/env.ts";
import { ModelFailureError } from "../failure/error.ts";

export interface Machine {
  platform: string;
  arch: string;
  gpu?: "cuda" | "vulkan";
}

const LIBRARY_FOLDERS = [
  "/usr/lib",
  "/usr/lib64",
  "/usr/lib/x86_64-linux-gnu",
  "/usr/lib/wsl/lib",
  "/usr/local/cuda/lib64",
];

const BINARIES: Record<string, string> = {
  "linux x64": "linux-x64",
  "linux arm64": "linux-arm64",
  "linux arm": "linux-armv7l",
  "linux riscv64": "linux-riscv64",
  "darwin arm64": "mac-arm64-metal",
  "darwin x64": "mac-x64",
};
const GPU_BINARIES = { cuda: ["linux-x64-cuda", "linux-x64-cuda-ext"], vulkan: ["linux-x64-vulkan"] };

export function thisMachine(env: Env): Machine {
  const { platform, arch } = process;
  return { platform, arch, gpu: platform === "linux" && arch === "x64" ? linuxGpu(env) : undefined };
}

/** The runtime's binary packages for a machine. The CPU's is always included, in case the GPU's does not load. */
export function binariesFor({ platform, arch, gpu }: Machine): string[] {
  const binary = BINARIES[`${platform} ${arch}`];
  if (binary) return [binary, ...(gpu ? GPU_BINARIES[gpu] : [])];
  throw new ModelFailureError(
    "settings",
    `Local models do not run on ${platform} ${arch}: use Ollama or a hosted provider.`,
  );
}

function linuxGpu(env: Env): Machine["gpu"] {
  const devices = [...namesIn("/dev"), ...namesIn("/dev/dri")];
  if (!devices.some((name) => /^(nvidia\d|renderD|dxg)/.test(name))) return undefined;
  const libraries = [...LIBRARY_FOLDERS, ...(env.LD_LIBRARY_PATH?.split(":") ?? [])].flatMap(namesIn);
  const has = (library: string): boolean => libraries.some((name) => name.startsWith(`${library}.so`));
  if (["libcuda", "libcudart", "libcublas"].every(has)) return "cuda";
  return has("libvulkan") ? "vulkan" : undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The cores that this process really has, a container's quota included. One thread too many slows a model many times over. */
export function usableCores(): number {
  const v1 = ["quota", "period"].map((name) => textOf(`/sys/fs/cgroup/cpu/cpu.cfs_${name}_us`)).join(" ");
  const [quota = 0, period = 0] = (textOf("/sys/fs/cgroup/cpu.max") || v1).split(" ").map(Number);
  const allowed = quota > 0 && period > 0 ? Math.max(1, Math.floor(quota / period)) : Number.POSITIVE_INFINITY;
  return Math.min(availableParallelism(), allowed);
}

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return "";
  }
}
