"""The configuration, the service and the chat."""

import io
import json
import threading
from pathlib import Path

import pytest

import remanent
import support
from remanent.memoryscope import Arguments, MemoryScope, Message, MessageRoleEnum
from scripted import ANSWER
from support import wait_until

OPENAI = {"generation_backend": "openai_generation", "embedding_backend": "openai_embedding"}
API = {**OPENAI, "memory_chat_class": "api_memory_chat"}
FILE = """
global: {language: en, output_memory_max_count: 7}
memory_chat:
  talk: {class: core.chat.api_memory_chat, memory_service: notes, generation_model: big, stream: true}
memory_service:
  notes:
    class: core.service.memory_scope_service
    human_name: Ana
    assistant_name: Pip
    memory_operations:
      newest: {class: core.operation.frontend_operation, workflow: "latest,fuse_rerank", description: The last}
worker:
  latest: {class: core.worker.frontend.retrieve_memory_worker, retrieve_obs_top_k: 1}
model:
  big: {class: core.models.llama_index_generation_model, module_name: openai_generation, model_name: large, api_key: hunter2, temperature: 0.25}
  vectors: {class: core.models.llama_index_embedding_model, module_name: openai_embedding}
memory_store: {class: core.storage.llama_index_es_memory_store, embedding_model: vectors}
monitor: {class: core.storage.dummy_monitor}
"""  # noqa: E501


def said(text, name="", **fields):
    return Message(role=MessageRoleEnum.USER, role_name=name, content=text, **fields)


def contents(messages):
    return [
        message["content"] if isinstance(message, dict) else message.content for message in messages
    ]


def test_a_file_sets_the_names_operations_and_models_and_arguments_override_it(models):
    Path("config.yaml").write_text(FILE)
    with MemoryScope(config_path="config.yaml", arguments=Arguments(human_name="Bo")) as scope:
        chat, service = scope.memory_chat_dict["talk"], scope.memory_service_dict["notes"]
        assert (service.human_name, chat.assistant_name, chat.stream) == ("Bo", "Pip", True)
        assert service.op_description_dict["newest"] == "The last"
        service.add_memory(query="Keeps bees", timestamp=1_700_000_000)
        service.add_memory(query="Rows on Sundays")
        assert service.newest().endswith("] Rows on Sundays")

        responses = list(chat.chat_with_memory("Do I keep bees?"))
        assert [response.delta for response in responses] == ["Noted, ", "thank ", "you."]
        assert (responses[1].message.content, responses[-1].message.role_name) == (
            "Noted, thank ",
            "Pip",
        )
        assert "Keeps bees" in responses[-1].meta_data["memories"]
        (call,) = models.calls("chat")
        assert (call["model"], call["temperature"]) == ("large", 0.25)


@pytest.mark.parametrize("kind", ["yaml", "json"])
def test_a_dumped_configuration_has_the_arguments_and_no_key_and_loads_again(models, kind):
    Path("config.yaml").write_text(FILE)
    with MemoryScope(
        config_path="config.yaml", human_name="no: 林", generation_model="huge"
    ) as scope:
        text = scope.dump_config(kind, f"dumped.{kind}")
    assert "huge" in text and "hunter2" not in text
    with MemoryScope(config_path=f"dumped.{kind}") as again:
        assert again.default_memory_service.human_name == "no: 林"
        assert again.dump_config(kind) == text
    assert "no: 林" not in support.command("--config", f"dumped.{kind}", "facts", "--user", "x")


def test_mistakes_are_named(caplog, monkeypatch):
    for settings, cause in [
        ({"langauge": "en"}, "langauge"),
        ({"worker_params": {"info_filter": {"scores": 1}}}, "scores"),
        ({"store": "http://127.0.0.1:1"}, "not a server"),
    ]:
        with pytest.raises(ValueError, match=cause):
            MemoryScope(**settings)
    with pytest.raises(OSError, match="absent.yaml"):
        MemoryScope(config_path="absent.yaml")

    monkeypatch.setenv("assistant_name", "Pip")
    with MemoryScope(assistant_name="Max") as scope:
        service = scope.default_memory_service
        assert service.assistant_name == "Pip"
        assert service.run_operation("absent") is None and "absent" in caplog.text
        assert not hasattr(service, "absent")
        with pytest.raises(remanent.ModelError, match="needs an LLM"):
            scope.default_memory_chat.chat_with_memory("Hello")


def test_exchanges_keep_their_order_among_the_chats_own_turns(models):
    with MemoryScope(**API) as scope:
        chat, service = scope.default_memory_chat, scope.default_memory_service
        expected = []
        for number in range(5):
            chat.chat_with_memory(f"Chat {number}")
            # The reply is made first, and neither has a time finer than a second.
            reply = Message(role="assistant", content=f"Reply {number}")
            service.add_messages_pair([said(f"Pair {number}"), reply])
            expected += [f"Chat {number}", ANSWER, f"Pair {number}", f"Reply {number}"]
        service.add_messages_pair([said("Long ago", time_created=1_700_000_000)])
        assert contents(service.get_chat_messages_scatter(11)) == ["Long ago", *expected]


def test_each_human_has_their_own_history_and_memories(models):
    with MemoryScope(**API) as scope:
        chat, service = scope.default_memory_chat, scope.default_memory_service
        reply = Message(
            role="assistant", role_name="AI", content="I see.", time_created=1_700_000_002
        )
        ana = said("Pip is my parrot.", "Ana", time_created=1_700_000_000, meta_data={"by": "app"})
        service.add_messages_pair(
            [ana, said("Pip is my accountant.", "Ben", time_created=1_700_000_001), reply]
        )
        assert service.read_message(role_name="Ana") == [ana, reply]
        for name in ("Ana", "Ben"):
            service.consolidate_memory(role_name=name)
        wait_until(lambda: all(it.memorized for it in service.read_message(role_name="Ben")))

        chat.chat_with_memory("Is Pip my parrot?", role_name="Ana")
        assert contents(models.calls("chat")[-1]["messages"])[1:3] == [ana.content, "I see."]
        response = chat.chat_with_memory("Who is Pip?", "Ana", history_message_strategy=None)
        assert "Pip is my parrot" in response.meta_data["memories"]
        assert "accountant" not in json.dumps(models.calls("chat"))
        assert service.read_message() == []


def test_a_turns_options_shape_the_prompt(models):
    with MemoryScope(**API, model="none") as scope:
        chat, service = scope.default_memory_chat, scope.default_memory_service
        chat.chat_with_memory("one")
        service.add_messages_pair([said("two"), Message(role="assistant", content="Yes.")])
        chat.chat_with_memory(
            "three",
            system_prompt="Be brief.",
            memory_prompt="You know:",
            temporary_memories="It is raining",
            history_message_strategy=1,
            remember_response=False,
        )
        system, *turns = contents(models.calls("chat")[-1]["messages"])
        assert system == "Be brief.\n\nYou know:\n<memory>\nIt is raining\n</memory>"
        assert turns == ["two", "Yes.", "three"]
        assert contents(service.get_chat_messages_scatter(5)) == ["one", ANSWER, "two", "Yes."]


def test_the_background_runs_only_while_started_and_stopping_can_wait(models):
    brisk = {
        "consolidate_memory_interval_time": 0.01,
        "reflect_and_reconsolidate_interval_time": 0.01,
    }
    with MemoryScope(**API, **brisk) as scope:
        service = scope.default_memory_service
        service.add_messages_pair([said("I keep bees.")])
        threading.Event().wait(0.2)
        assert not models.calls("info_filter")

        models.is_answering.clear()
        service.start_backend_service(name="consolidate_memory")
        wait_until(lambda: models.calls("info_filter"))
        threading.Timer(0.2, models.is_answering.set).start()
        service.stop_backend_service(wait_service=True)
        assert "I keep bees" in service.list_memory()
        assert "update_insight" not in [cost["step"] for cost in service.costs()]

        scope.default_memory_chat.start_backend_service()
        wait_until(lambda: "update_insight" in [cost["step"] for cost in service.costs()])


def test_an_operation_is_registered_while_the_background_runs():
    with MemoryScope(consolidate_memory_interval_time=0.01) as scope:
        service = scope.default_memory_service
        service.start_backend_service()
        with pytest.raises(ValueError, match="absent"):
            service.register_operation("broken", {"workflow": "absent"})
        operation = {
            "class": "core.operation.frontend_operation",
            "workflow": "retrieve_obs_ins,fuse_rerank",
        }
        service.register_operation("everything", operation)
        assert "broken" not in service.op_description_dict
        service.add_messages_pair([said("I live in Ghent.")])
        assert "Ghent" in wait_until(service.everything)


def test_memories_are_kept_on_redis_across_a_restart(redis_url):
    store = f"{redis_url}?prefix=scope"
    with MemoryScope(store=store) as scope:
        scope.default_memory_service.add_messages_pair([said("I live in Ghent.")])
    with MemoryScope(store=store) as scope:
        assert "Ghent" in scope.default_memory_service.consolidate_memory()
    assert len(remanent.Memory(store, model="none").list_facts("user")["items"]) == 1


def test_the_terminal_chat(models, monkeypatch, capsys):
    lines = ["Hello", "/stream", "Again", "/add_memory query=Keeps Two Bees", "/list_memory"]
    lines += ["/add_memory", "/absent", "/help", "/exit", "Unheard"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    MemoryScope.cli_memory_chat(**OPENAI)
    output = capsys.readouterr().out
    assert output.count(f"AI: {ANSWER}\n") == 2
    assert [call["stream"] for call in models.calls("chat")] == [True, False]
    for text in ("Keeps Two Bees [", "error: give a `query`", "no /absent", "/delete_all  "):
        assert text in output


def test_an_empty_turn_costs_no_other_and_one_message_needs_no_list():
    with MemoryScope() as scope:
        service = scope.default_memory_service
        for reply in ("", " \n"):
            service.add_messages_pair(
                [said("I keep bees."), Message(role="assistant", content=reply)]
            )
        service.add_messages_pair(said(""))
        service.add_messages_pair(said("I row."))
        assert contents(service.read_message()) == ["I keep bees.", "I keep bees.", "I row."]

        call = {"call": 2**100 + 1}
        service.add_messages_pair(Message(role="assistant", content="", meta_data=call))
        assert service.read_message()[-1].meta_data == call


def test_programs_with_different_indexes_share_neither_memories_nor_background_work():
    with MemoryScope(es_index_name="clinic") as clinic, MemoryScope() as stock:
        apart, service = clinic.default_memory_service, stock.default_memory_service
        apart.add_messages_pair(said("I have asthma."))
        service.start_backend_service()
        for text in ("I keep bees.", "I live in Ghent."):
            service.add_messages_pair(said(text))
            wait_until(lambda: service.read_message()[-1].memorized)
        assert contents(service.read_message()) == ["I keep bees.", "I live in Ghent."]
        assert [(it.content, it.memorized) for it in apart.read_message()] == [
            ("I have asthma.", False)
        ]
    for settings in (
        {"es_index_name": "memory_index"},
        {"es_index_name": "old", "tenant": "default"},
    ):
        with MemoryScope(**settings) as scope:
            assert len(scope.default_memory_service.read_message()) == 2
