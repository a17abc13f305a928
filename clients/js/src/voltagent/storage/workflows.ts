import type { WorkflowRunQuery, WorkflowStateEntry } from "@voltagent/core";
import type { Remanent } from "../../client/remanent.js";
import { collect, positive } from "../limits.js";
import {
  fromWorkflowState,
  toWorkflowQuery,
  toWorkflowState,
  toWorkflowUpdate,
} from "../records/workflow.js";
import { nullIfMissing } from "../session.js";
import { workflowKey } from "./keys.js";
import type { WriteQueue } from "./write-queue.js";

/** The states of workflows' runs. */
export class Workflows {
  constructor(
    private readonly client: Remanent,
    private readonly queue: WriteQueue,
  ) {}

  async get(id: string): Promise<WorkflowStateEntry | null> {
    if (!id) return null;
    const get = () => this.client.getWorkflowState({ id }).then(fromWorkflowState, nullIfMissing);
    return this.queue.read([workflowKey(id)], get);
  }

  async set(id: string, entry: WorkflowStateEntry): Promise<void> {
    const state = toWorkflowState(id, entry);
    await this.queue.write([workflowKey(id)], () => this.client.setWorkflowState(state));
  }

  /** Returns false if the run does not exist. */
  async update(id: string, updates: Partial<WorkflowStateEntry>): Promise<boolean> {
    const changes = toWorkflowUpdate(id, updates);
    const update = () => this.client.updateWorkflowState(changes).catch(nullIfMissing);
    return (await this.queue.write([workflowKey(id)], update)) !== null;
  }

  async query(query: WorkflowRunQuery): Promise<WorkflowStateEntry[]> {
    const filter = toWorkflowQuery(query);
    if (!filter) return [];
    const list = (limit: number) => this.client.queryWorkflowStates({ ...filter, limit });
    return (await collect(positive(query.limit), list)).map(fromWorkflowState);
  }
}
