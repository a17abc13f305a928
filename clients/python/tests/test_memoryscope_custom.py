"""Workers, models and a monitor that are written in Python."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import remanent
import scripted
from remanent.memoryscope import (
    BaseModel,
    BaseMonitor,
    MemoryBaseWorker,
    MemoryNode,
    MemoryScope,
    Message,
    ModelEnum,
    ModelResponse,
    constants,
)
from support import wait_until

MODULE = """
from remanent.memoryscope import MemoryBaseWorker, constants

class RewriteWorker(MemoryBaseWorker):
    def _parse_params(self, suffix="", **kwargs):
        self.suffix = suffix

    def _run(self):
        query, timestamp = self.get_workflow_context(constants.QUERY_WITH_TS)
        messages = self.prompt_to_msg(self.prompt_handler.task, "", query, False)
        answer = self.generation_model.call(messages=messages, top_p=0.5).message.content
        self.set_workflow_context(constants.QUERY_WITH_TS, (answer + self.suffix, timestamp))
"""


def worker(run):
    return type("Own", (MemoryBaseWorker,), {"_run": run})


def scope_with(name, workflow, workers, kind=None, **settings):
    operation = {"workflow": workflow, "class": kind and f"core.operation.{kind}"}
    config = {"memory_service": {"service": {"memory_operations": {name: operation}}}}
    Path("config.json").write_text(json.dumps(config))
    return MemoryScope(
        "config.json", workers={k: worker(v) for k, v in workers.items()}, **settings
    )


def tell(service, *texts):
    service.add_messages_pair([Message(role="user", content=text) for text in texts])


def facts(status="current"):
    memory = remanent.Memory(model="none", background=False)
    return memory.list_facts("user", status=status)["items"]


def test_a_worker_named_in_a_file_has_its_parameters_prompts_and_llm(models, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    Path("rewrite_worker.py").write_text(MODULE)
    Path("rewrite_worker.yaml").write_text("task: {en: Rewrite it., cn: 改写。}")
    workflow = "set_query,rewrite,retrieve_obs_ins,fuse_rerank"
    config = {
        "memory_service": {"s": {"memory_operations": {"retrieve_memory": {"workflow": workflow}}}},
        "worker": {"rewrite": {"class": "rewrite_worker", "user_defined": True, "suffix": "x"}},
    }
    Path("config.json").write_text(json.dumps(config))
    settings = {"generation_backend": "openai_generation", "model": "none", "language": "cn"}
    with MemoryScope(
        "config.json", worker_params={"rewrite": {"suffix": " bees"}}, **settings
    ) as scope:
        scope.default_memory_service.add_memory(query="Keeps bees")
        assert scope.default_memory_service.retrieve_memory(query="them").endswith("Keeps bees")
        (call,) = models.calls("chat")
        assert (call["messages"][0]["content"], call["top_p"]) == ("改写。", 0.5)
        scope.dump_config(file_path="dumped.yaml")
    with MemoryScope("dumped.yaml", model="none") as scope:
        assert scope.default_memory_service.retrieve_memory(query="them").endswith("Keeps bees")


def test_runs_have_their_own_contexts_of_any_objects_and_branches_run_side_by_side():
    both = threading.Barrier(4, timeout=60)

    def branch(self):
        both.wait()
        self.submit_thread_task(lambda: (self.target_name, self.chat_kwargs["token"]))
        self.set_workflow_context(self.name, next(self.gather_thread_result()))

    def join(self):
        found = {self.get_workflow_context(name) for name in ("left", "right")}
        self.set_workflow_context(constants.RESULT, (self.workflow_name, found))
        self.continue_run = False

    workers = {"left": branch, "right": branch, "join": join}
    with scope_with("both", "[left|right],join,print_memory", workers) as scope:
        tokens = {"ana": object(), "ben": object()}
        run = scope.default_memory_service.both
        results = ThreadPoolExecutor().map(lambda it: run(role_name=it, token=tokens[it]), tokens)
        assert list(results) == [("both", {item}) for item in tokens.items()]


def test_workers_filter_messages_and_make_facts_that_go_with_their_messages():
    def drop_secrets(self):
        self.chat_messages_scatter = [
            m for m in self.chat_messages_scatter if "PIN" not in m.content
        ]

    def shout(self):
        nodes = [
            MemoryNode(
                content=it.content.upper(), meta_data={"conversation": it.content, "by": "me"}
            )
            for it in self.chat_messages_scatter
        ]
        self.memory_manager.set_memories(constants.NEW_OBS_NODES, nodes)

    workers = {"drop_secrets": drop_secrets, "shout": shout}
    settings = {"consolidate_memory_interval_time": 0.01}
    with scope_with(
        "consolidate_memory", "drop_secrets,shout,store_memory", workers, **settings
    ) as scope:
        tell(scope.default_memory_service, "I keep bees", "My PIN is 1234", "I row on Sundays")
        scope.default_memory_service.start_backend_service()
        bees, rowing = wait_until(facts)
    assert (bees["text"], bees["metadata"]) == ("I KEEP BEES", {"by": "me"})
    remanent.Memory().forget("user", conversation="chat", message=rowing["sources"][0]["id"])
    assert [fact["text"] for fact in facts()] == ["I KEEP BEES"]


def test_a_worker_edits_expires_deletes_and_adds_memories():
    def tidy(self):
        nodes = {it.content: it for it in self.memory_manager.get_memories("retrieve_memory_nodes")}
        nodes["Keeps bes"].content = "Keeps bees"
        nodes["Has a cold"].store_status = "expired"
        nodes["Owns a yacht"].action_status = "delete"
        self.memory_manager.update_memories(nodes=MemoryNode(content="Plays chess"))

    with scope_with("tidy", "retrieve_all_memory,tidy", {"tidy": tidy}) as scope:
        for text in ("Keeps bes", "Has a cold", "Owns a yacht"):
            scope.default_memory_service.add_memory(query=text, timestamp=1_700_000_000)
        scope.default_memory_service.tidy()
    assert {fact["text"] for fact in facts()} == {"Keeps bees", "Plays chess"}
    assert {fact["text"] for fact in facts("all")} & {"Has a cold", "Owns a yacht"} == {
        "Has a cold"
    }


def test_a_worker_ranks_what_was_retrieved():
    def shortest_first(self):
        nodes = self.memory_manager.get_memories(constants.RETRIEVE_MEMORY_NODES)
        for node in nodes:
            node.score_rank = 1 / len(node.content)
        kept = [node for node in nodes if "yacht" not in node.content]
        self.memory_manager.set_memories(constants.RANKED_MEMORY_NODES, kept)

    with MemoryScope(workers={"semantic_rank": worker(shortest_first)}) as scope:
        for text in ("Keeps bees", "Plays chess on the train", "Owns a yacht", "Rows"):
            scope.default_memory_service.add_memory(query=text)
        lines = scope.default_memory_service.retrieve_memory().splitlines()
    assert [it.split("] ")[1] for it in lines] == ["Rows", "Keeps bees", "Plays chess on the train"]


def test_a_workers_exception_is_the_cause_but_its_words_are_not_stored_or_logged(caplog):
    def fail(self):
        raise KeyError(self.chat_kwargs.get("query") or self.chat_messages_scatter[0].content)

    with MemoryScope(workers={"set_query": worker(fail), "info_filter": worker(fail)}) as scope:
        with pytest.raises(remanent.WorkerError, match="set_query") as failure:
            scope.default_memory_service.retrieve_memory(query="ferrets")
        assert failure.value.__cause__.args == ("ferrets",)
        tell(scope.default_memory_service, "I keep ferrets")
        scope.default_memory_service.consolidate_memory()
    (waiting,) = remanent.Memory(background=False).list_unfinished()["items"]
    assert "KeyError" in waiting["error"] and "KeyError" in caplog.text
    assert "ferrets" not in waiting["error"] + caplog.text


def test_a_worker_calls_the_service_but_cannot_wait_for_its_own_run():
    def nested(self):
        listed = scope.default_memory_service.list_memory()
        with pytest.raises(ValueError, match="cannot settle"):
            scope.default_memory_service.consolidate_memory()
        self.set_workflow_context(constants.RESULT, listed)

    with scope_with("consolidate_memory", "nested", {"nested": nested}) as scope:
        scope.default_memory_service.add_memory(query="Keeps bees")
        tell(scope.default_memory_service, "Hello")
        assert "Keeps bees" in scope.default_memory_service.consolidate_memory()


def test_a_worker_added_later_can_give_a_chat_its_history(models):
    def last_only(self):
        self.set_workflow_context(constants.RESULT, self.chat_messages[-1])

    with MemoryScope(generation_backend="openai_generation", model="none") as scope:
        tell(scope.default_memory_service, "one", "two")
        scope.add_node_object("worker", "read_message", {"class": worker(last_only)})
        scope.default_memory_chat.chat_with_memory("three")
    assert models.calls("chat")[0]["messages"][-1]["content"] == "two\n\nthree"


class Llm(BaseModel):
    m_type = ModelEnum.GENERATION_MODEL

    def call(self, stream=False, messages=(), **options):
        if stream:
            return (ModelResponse(delta=piece) for piece in (self.model_name, self.kwargs["mark"]))
        step = "info_filter" if "Rate each" in messages[0].content else "get_observation"
        message = Message(role="assistant", content=scripted.reply(step, messages[-1].content))
        return ModelResponse(message=message, meta_data={"input_tokens": 7})


class Embedder(BaseModel):
    """Uses MemoryScope's three-step interface. It treats "bees" and "apiary" as synonyms."""

    m_type = ModelEnum.EMBEDDING_MODEL

    def _call(self, model_response, stream=False, text=(), **options):
        model_response.raw = [scripted.vector(it.replace("apiary", "bees")) for it in text]

    def after_call(self, model_response, **options):
        vectors = model_response.raw
        model_response.embedding_results = vectors[0] if len(vectors) == 1 else vectors
        return model_response


class Ranker(BaseModel):
    m_type = ModelEnum.RANK_MODEL

    def call(self, query, documents):
        return ModelResponse(rank_scores={n: 0.9 for n, it in enumerate(documents) if "row" in it})


class Tally(BaseMonitor):
    def __init__(self):
        self.runs, self.tokens, self.is_closed = 0, {}, False

    def add(self):
        self.runs += 1

    def add_token(self, step, input_tokens):
        self.tokens[step] = self.tokens.get(step, 0) + input_tokens

    def close(self):
        self.is_closed = True


def test_models_and_a_monitor_of_your_own(monkeypatch):
    monkeypatch.delenv("REMANENT_MODEL")
    own = {"generation_model": Llm, "embedding_model": Embedder(), "rank_model": Ranker}
    settings = {"generation_model": "Echo", "generation_params": {"mark": "!"}}
    settings |= {"memory_chat_class": "api_memory_chat", "chat_stream": True}
    with MemoryScope(models=own, monitor=(tally := Tally()), **settings) as scope:
        service = scope.default_memory_service
        tell(service, "I keep bees.", "I row on the canal.")
        assert "new observation: I keep bees" in service.consolidate_memory()
        assert "bees" in service.retrieve_memory(query="apiary").splitlines()[0]
        assert [it.delta for it in scope.default_memory_chat.chat_with_memory("Hi")] == [
            "Echo",
            "!",
        ]
        assert tally.runs == sum(cost["runs"] for cost in service.costs())
    assert tally.is_closed and tally.tokens["get_observation"] == 7 and "embed" in tally.tokens

    with MemoryScope(models=own, enable_ranker=True, output_memory_max_count=1) as scope:
        assert "row" in scope.default_memory_service.retrieve_memory(query="bees on the canal")


def test_a_model_that_fails_is_named_and_loses_nothing():
    class Broken(BaseModel):
        def call(self, **options):
            return "not a response"

    with MemoryScope(models={"generation_model": Broken}) as scope:
        with pytest.raises(remanent.ModelError, match="Broken.*instead of a ModelResponse"):
            scope.default_memory_chat.chat_with_memory("I keep bees.")
        assert scope.default_memory_service.read_message()[0].content == "I keep bees."
    with pytest.raises(ValueError, match="subclass of BaseWorker"):
        MemoryScope(workers={"mine": Broken})
