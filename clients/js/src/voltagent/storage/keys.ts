// What `Order` keeps calls in order by.

export const conversationKey = (id: string) => `conversation:${id}`;
export const workflowKey = (id: string) => `workflow:${id}`;
/** For what spans a user's conversations. */
export const userKey = (id: string) => `user:${id}`;
