import type { AgentEvent } from "../session/events.ts";
import type { RecordChanged } from "./proof.ts";

/** For a face that can only append: holds back a run's changes of records, so that those in a row can share a line. */
export class HeldChanges {
  private readonly held: RecordChanged[] = [];

  /** The changes to tell now, before anything else about this event. Outside a run no further event need come. */
  take(event: AgentEvent, running: boolean): RecordChanged[] {
    if (event.type !== "record_changed") return this.held.splice(0);
    this.held.push(event);
    return running ? [] : this.held.splice(0);
  }
}
