/** From the kernel's `audit.h` and tables of system calls. */
const ARCHITECTURES: Partial<Record<NodeJS.Architecture, Record<"id" | "socket" | "socketpair" | "keyctl", number>>> = {
  x64: { id: 0xc000003e, socket: 41, socketpair: 53, keyctl: 250 },
  arm64: { id: 0xc00000b7, socket: 198, socketpair: 199, keyctl: 219 },
};
const IO_URING_SETUP = 425;
/** On x64, calls from this number up belong to the x32 interface. */
const X32_CALLS = 0x40000000;
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [1, 2, 10, 16];
const [SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 5, 0xf];

/** Classic BPF: operations, offsets into `seccomp_data`, and verdicts. */
const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06];
const [CALL, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const [ALLOW, FAIL_WITH_EPERM] = [0x7fff0000, 0x00050001];

type Label = "socket" | "socketpair" | "allow" | "deny";
interface Instruction {
  label?: Label;
  op: number;
  value: number;
  /** Where a comparison jumps. The default is the next instruction. */
  yes?: Label;
  no?: Label;
}

export function hasSocketFilter(architecture: NodeJS.Architecture): boolean {
  return architecture in ARCHITECTURES;
}

/**
 * A network namespace cuts off the host's ports, but not its socket files, such as Docker's or an SSH agent's. So unless
 * `unix` is set, this filter allows only internet sockets and connected pairs. It always bars io_uring, which can open
 * sockets unseen, and the kernel's key rings.
 */
export function socketFilter(architecture: NodeJS.Architecture, { unix }: { unix: boolean }): Buffer {
  const calls = ARCHITECTURES[architecture];
  if (!calls) throw new Error(`There is no socket filter for ${architecture}.`);
  return assemble([
    { op: LOAD, value: ARCHITECTURE },
    { op: IF_EQUAL, value: calls.id, no: "deny" },
    { op: LOAD, value: CALL },
    { op: IF_AT_LEAST, value: X32_CALLS, yes: "deny" },
    { op: IF_EQUAL, value: IO_URING_SETUP, yes: "deny" },
    { op: IF_EQUAL, value: calls.keyctl, yes: "deny" },
    { op: IF_EQUAL, value: calls.socket, yes: "socket" },
    { op: IF_EQUAL, value: calls.socketpair, yes: unix ? "allow" : "socketpair", no: "allow" },
    { label: "socket", op: LOAD, value: FIRST_ARGUMENT },
    { op: IF_EQUAL, value: AF_UNIX, yes: unix ? "allow" : "deny" },
    { op: IF_EQUAL, value: AF_INET, yes: "allow" },
    { op: IF_EQUAL, value: AF_INET6, yes: "allow" },
    { op: IF_EQUAL, value: AF_NETLINK, yes: "allow", no: "deny" },
    { label: "socketpair", op: LOAD, value: SECOND_ARGUMENT },
    { op: AND, value: SOCK_TYPE_MASK },
    { op: IF_EQUAL, value: SOCK_STREAM, yes: "allow" },
    { op: IF_EQUAL, value: SOCK_SEQPACKET, yes: "allow", no: "deny" },
    { label: "allow", op: RETURN, value: ALLOW },
    { label: "deny", op: RETURN, value: FAIL_WITH_EPERM },
  ]);
}

function assemble(program: Instruction[]): Buffer {
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(({ op, value, yes, no }, index) => {
    const distance = (to?: Label): number => (to ? program.findIndex(({ label }) => label === to) - index - 1 : 0);
    bytes.writeUInt16LE(op, index * 8);
    bytes.writeUInt8(distance(yes), index * 8 + 2);
    bytes.writeUInt8(distance(no), index * 8 + 3);
    bytes.writeUInt32LE(value, index * 8 + 4);
  });
  return bytes;
}
