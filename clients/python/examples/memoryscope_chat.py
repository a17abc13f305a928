"""A script for MemoryScope, in which only the import is Remanent's.

    OPENAI_API_KEY=… python memoryscope_chat.py [en|cn]

Set OPENAI_BASE_URL for another server.
"""

import os
import sys
import tempfile

from remanent.memoryscope import Arguments, MemoryScope

# The script ends by deleting every memory, so it uses a temporary store.
scratch = tempfile.TemporaryDirectory()
os.environ["REMANENT_STORE"] = os.path.join(scratch.name, "memory.db")

language = sys.argv[1] if len(sys.argv) > 1 else "en"
human, statements, question, note = {
    "en": (
        "Ana",
        ["I keep two beehives on the roof.", "I play the oboe in a quartet."],
        "Which instrument do I play in the quartet?",
        "Is allergic to walnuts",
    ),
    "cn": (
        "小安",
        ["我在楼顶养了两箱蜜蜂。", "我在乐队里吹双簧管。"],
        "我在乐队里吹什么？",
        "对核桃过敏",
    ),
}[language]

arguments = Arguments(
    language=language,
    human_name=human,
    memory_chat_class="api_memory_chat",
    generation_backend="openai_generation",
    generation_model="gpt-4o-mini",
    embedding_backend="openai_embedding",
    embedding_model="text-embedding-3-small",
    worker_params={
        "get_reflection_subject": {"reflect_obs_cnt_threshold": 2},
        "update_insight": {"update_insight_threshold": 0.01},
    },
)

with MemoryScope(arguments=arguments) as scope:
    chat, service = scope.default_memory_chat, scope.default_memory_service
    service.init_service()

    for statement in statements:
        print(chat.chat_with_memory(query=statement).message.content)
    print(chat.run_service_operation("consolidate_memory"))
    print(service.reflect_and_reconsolidate())

    response = chat.chat_with_memory(query=question, history_message_strategy=None)
    print(response.meta_data["memories"])
    print(service.retrieve_memory(query=question))

    print(service.add_memory(query=note))
    print(service.list_memory())
    print(service.delete_memory(query=note))
    print(service.delete_all())
    print(service.list_memory())
