"""Knowledge stores for AG2, which need not be installed.

Agent("helper", config=config, knowledge=KnowledgeConfig(store=KnowledgeStore()))
"""

from ._stores import KnowledgeStore, RedisKnowledgeStore
from ._subscription import ChangeCallback, ChangeSubscription

__all__ = ["ChangeCallback", "ChangeSubscription", "KnowledgeStore", "RedisKnowledgeStore"]
