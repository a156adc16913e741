const MOST_SEQUENCES = 4;

/**
 * Gives each conversation its own sequence, so that a move evaluates only the new tokens. A sequence takes a full window
 * of memory and most conversations run one after another, so a new conversation reuses the least recently used one. A
 * further sequence is made only when a conversation that lost its own returns, which shows that several are active.
 */
export class Sequences<Sequence> {
  /** The most recently used is last. */
  private readonly held = new Map<string | undefined, Sequence>();
  private readonly displaced = new Set<string | undefined>();

  /** `make` rejects where memory is short. */
  constructor(
    first: Sequence,
    private readonly make: () => Promise<Sequence>,
  ) {
    this.held.set(undefined, first);
  }

  async for(conversation: string): Promise<Sequence> {
    const deservesOwn = this.displaced.delete(conversation) && this.held.size < MOST_SEQUENCES;
    const own = deservesOwn ? await this.make().catch(() => undefined) : this.held.get(conversation);
    const sequence = own ?? this.takeOver();
    this.held.delete(conversation);
    this.held.set(conversation, sequence);
    return sequence;
  }

  private takeOver(): Sequence {
    const [oldest] = this.held;
    if (!oldest) throw new Error("There is always at least one sequence.");
    const [conversation, sequence] = oldest;
    this.held.delete(conversation);
    this.displaced.add(conversation);
    return sequence;
  }
}
