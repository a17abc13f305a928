// The keys by which `WriteQueue` orders calls.

export const conversationKey = (id: string) => `conversation:${id}`;
export const workflowKey = (id: string) => `workflow:${id}`;
/** For calls that span all of a user's conversations. */
export const userKey = (id: string) => `user:${id}`;
