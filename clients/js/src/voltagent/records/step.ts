import type { ConversationStepRecord } from "@voltagent/core";
import type { Step } from "../../generated/types.js";
import { plain, withoutAbsent } from "./values.js";

export function toStep(step: ConversationStepRecord): Step {
  const { id, userId, conversationId, operationId, stepIndex, ...rest } = step;
  return {
    id,
    user: userId,
    conversation: conversationId,
    operation: operationId || undefined,
    index: stepIndex,
    data: plain({ createdAt: new Date().toISOString(), ...withoutAbsent<object>(rest) }),
  };
}

export function fromStep({ id, user, conversation, operation, index, data }: Step) {
  const own = { id, userId: user, conversationId: conversation, operationId: operation };
  return withoutAbsent({ ...data, ...own, stepIndex: index }) as ConversationStepRecord;
}
