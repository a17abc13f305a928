"""The names under which workers find things."""

# In the workflow's context.
CHAT_KWARGS = "chat_kwargs"
CHAT_MESSAGES = "chat_messages"
CHAT_MESSAGES_SCATTER = "chat_messages_scatter"
MEMORY_MANAGER = "memory_manager"
QUERY_WITH_TS = "query_with_ts"
RESULT = "result"
TARGET_NAME = "target_name"
USER_NAME = "user_name"
WORKFLOW_NAME = "workflow_name"

# In the memory manager.
INSIGHT_NODES = "insight_nodes"
NEW_OBS_NODES = "new_obs_nodes"
NEW_OBS_WITH_TIME_NODES = "new_obs_with_time_nodes"
NOT_REFLECTED_NODES = "not_reflected_nodes"
NOT_UPDATED_NODES = "not_updated_nodes"
RANKED_MEMORY_NODES = "ranked_memory_nodes"
RETRIEVE_MEMORY_NODES = "retrieve_memory_nodes"
TODAY_NODES = "today_nodes"

# In the `meta_data` of a chat's response.
MEMORIES = "memories"
