import type { WorkflowRunQuery, WorkflowStateEntry } from "@voltagent/core";
import type * as api from "../../generated/types.js";
import { positive } from "../limits.js";
import { endOf, startOf } from "./time.js";
import { type Fields, revived, tagged, withoutAbsent } from "./values.js";

/** Splits an entry into Remanent's own fields, where null clears one, and the rest as `data`. */
function split(entry: Partial<WorkflowStateEntry>) {
  const {
    id,
    workflowId,
    status,
    userId,
    conversationId,
    createdAt,
    updatedAt,
    metadata,
    ...rest
  } = entry;
  const given = <T>(name: keyof WorkflowStateEntry, value: T) =>
    name in entry ? value || null : undefined;
  if (Array.isArray(rest.context)) {
    // An unregistered symbol cannot be restored in another process.
    const canBeNamed = (key: unknown) =>
      typeof key !== "symbol" || Symbol.keyFor(key) !== undefined;
    rest.context = rest.context.filter(([key]) => canBeNamed(key));
  }
  return {
    workflow: workflowId,
    status,
    user: given("userId", userId),
    conversation: given("conversationId", conversationId),
    created_at: createdAt && startOf(createdAt),
    metadata: given("metadata", metadata && tagged(metadata)),
    data: tagged(rest),
  };
}

export function toWorkflowState(id: string, entry: WorkflowStateEntry): api.SetWorkflowState {
  const { workflowId: workflow, status, updatedAt } = entry;
  return { ...split(entry), id, workflow, status, updated_at: updatedAt && startOf(updatedAt) };
}

export function toWorkflowUpdate(
  id: string,
  updates: Partial<WorkflowStateEntry>,
): api.UpdateWorkflowState {
  const fields = split(updates);
  const remove = Object.keys(fields.data).filter((key) => fields.data[key] === undefined);
  return { ...fields, id, remove };
}

export function fromWorkflowState(stored: api.WorkflowState): WorkflowStateEntry {
  const own = withoutAbsent({
    id: stored.id,
    workflowId: stored.workflow,
    status: stored.status,
    userId: stored.user,
    conversationId: stored.conversation,
    metadata: stored.metadata && revived(stored.metadata),
    createdAt: new Date(stored.created_at),
    updatedAt: new Date(stored.updated_at),
  });
  const data = revived(stored.data ?? {});
  // A state that was copied from a SQL adapter has these as strings.
  toDate(data.suspension, "suspendedAt");
  toDate(data.cancellation, "cancelledAt");
  return { ...data, ...own } as WorkflowStateEntry;
}

function toDate(holder: unknown, name: string): void {
  const time = (holder as Fields | undefined)?.[name];
  if (typeof time === "string") (holder as Fields)[name] = new Date(time);
}

/** Undefined if no run can match. */
export function toWorkflowQuery(query: WorkflowRunQuery): api.QueryWorkflowStates | undefined {
  const metadata = tagged(query.metadata ?? {});
  // JSON would drop such a key, and the filter would then let every run through.
  if (query.limit === 0 || Object.values(metadata).includes(undefined)) return undefined;
  return {
    workflow: query.workflowId || undefined,
    status: query.status || undefined,
    user: query.userId || undefined,
    from: query.from && startOf(query.from),
    to: query.to && endOf(query.to),
    metadata,
    offset: positive(query.offset),
  };
}
