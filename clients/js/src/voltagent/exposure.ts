// Links an agent's replies to what was recalled for them, so that forgetting that redacts them.

import type { RecordId } from "../generated/types.js";

/** An operation is known by its `startTime`, the one object that every part of it is given. */
interface Operation {
  startTime?: Date;
}

const recalled = new WeakMap<Date, RecordId[]>();

export function noteRecalled({ startTime }: Operation, included: RecordId[]): void {
  if (startTime) recalled.set(startTime, [...(recalled.get(startTime) ?? []), ...included]);
}

export function recalledIn(operation: Operation | undefined): RecordId[] | undefined {
  return operation?.startTime && recalled.get(operation.startTime);
}
