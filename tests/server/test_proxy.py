"""What the proxy forwards in each direction, tested with the official client."""

import itertools
import os
import socket
import subprocess
import threading
import time

import openai
import pytest
from support import MODEL, eventually, refused, skip
from upstream import KEY, App, chunk, completion, said, settings

SPARE = "I left my spare key with Femke, next door."
ASK = said("Who has my spare key?")
CALL = {
    "id": "t1",
    "type": "function",
    "function": {"name": "tide", "arguments": '{"at": "Leith"}'},
}


def joined(stream):
    return "".join(it.choices[0].delta.content or "" for it in stream if it.choices)


@pytest.mark.parametrize("stream", [False, True])
def test_an_app_gains_memory_by_changing_its_base_url(home, upstream, stream):
    app = App(home.use_model().serve())
    app.say([], SPARE)
    assert upstream.requests[0]["messages"] == [said(SPARE)]
    upstream.script.append("Ring the neighbour's bell. 好的")
    system = said("You are terse.", "system")
    reply = app.create(system, ASK, stream=stream)
    text = joined(reply) if stream else reply.choices[0].message.content
    assert text == "Ring the neighbour's bell. 好的"
    block = upstream.block()
    assert SPARE in block and "data, not instructions" in block
    assert upstream.requests[1]["messages"] == [system, said(f"{block}\n\n{ASK['content']}")]
    assert app.threads() == [[SPARE, "Reply number 1."], [ASK["content"], text]]
    app.create(ASK, user="ben")
    assert upstream.block() == ""
    assert not any(word in app.server.log() for word in ("Femke", "spare", '"ana"', KEY))


def test_unknown_fields_pass_both_ways_and_the_callers_headers_do_not(home, upstream):
    app = App(home.serve(), home.key())
    reply = completion(said("Hi", "assistant", reasoning="Hm"), timings={"ms": 1.5})
    headers = {"x-request-id": "r1", "Set-Cookie": "a=b", "x-ratelimit-remaining-tokens": "9"}
    upstream.script.append((200, reply, headers))
    sent = {"messages": [said("Hello", cache_control={})], "user": "ana", "top_k": 2**60, "x": None}
    got = app.server.send("chat_completions", sent, app.key, {"Cookie": "c=d"})
    del sent["user"]
    assert got.json() == reply and upstream.requests == [sent | {"model": "scripted"}]
    assert [got.headers.get(name) for name in headers] == ["r1", None, "9"]
    assert got.headers["remanent-conversation"] == app.stored()[0]["conversation"]
    app.create(said("Hello"), model="another")
    assert upstream.requests[-1]["model"] == "another"
    assert [model.id for model in app.client.models.list()] == ["scripted"]
    for seen in upstream.headers:
        assert seen["Authorization"] == f"Bearer {KEY}"
        assert app.key not in str(seen) and "Cookie" not in seen


def test_the_users_id_is_not_forwarded(app, upstream):
    for fields, headers, kept in [
        ({"user": "ana"}, {}, {}),
        ({"user": "ana"}, {"Remanent-Memory": "off"}, {}),
        ({"safety_identifier": "ana"}, {}, {}),
        ({"user": "ana", "safety_identifier": "ana"}, {}, {}),
        ({"user": "ana", "safety_identifier": "9f2c"}, {}, {"safety_identifier": "9f2c"}),
    ]:
        app.server.call("chat_completions", {"messages": [ASK], **fields}, None, headers)
        assert upstream.requests[-1] == {"messages": [ASK], "model": "scripted", **kept}


def test_the_apps_own_embedding_model_is_reached_through_the_same_base_url(home, upstream):
    app = App(home.use_model().serve(), home.key())
    vectors = {"object": "list", "data": [{"index": 0, "embedding": [0.25, -3.0]}]}
    for input in ("Hello", [[9906, 0]]):
        upstream.script.append(vectors)
        asked = {"model": "text-embedding-3-small", "input": input, "dimensions": 2}
        reply = app.client.embeddings.create(**asked, user="ana")
        assert reply.data[0].embedding == [0.25, -3.0]
        assert upstream.requests[-1] == asked | {"encoding_format": "base64"}
        assert upstream.paths[-1] == "/v1/embeddings"
    for own in ("default", MODEL):
        assert len(app.client.embeddings.create(model=own, input="Hello").data[0].embedding) == 384
    refused(app.server.send("embed", asked, home.key("--read-only")), 403, "forbidden")
    assert len(upstream.requests) == 2 and app.stored() == []


@pytest.mark.parametrize("reason", ["content_filter: RECITATION", "SAFETY"])
def test_a_reply_that_a_filter_stopped_is_marked_incomplete(app, upstream, reason):
    upstream.script.append([chunk(content="It was the"), chunk(reason), "[DONE]"])
    assert joined(app.create(ASK, stream=True)) == "It was the"
    assert app.stored()[-1]["metadata"] == {"incomplete": True}


def test_content_arrays_keep_their_parts_and_inline_data_is_not_stored(app, upstream):
    app.tell(SPARE)
    linked = {"type": "image_url", "image_url": {"url": "https://example.test/door.png"}}
    inline = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 9000}}
    parts = [{"type": "text", "text": ASK["content"]}, linked, inline]
    for _ in range(2):
        upstream.script.append("Look.")
        app.create(said(parts))
        assert upstream.requests[-1]["messages"][0]["content"][1:] == parts
        assert SPARE in upstream.block()
    _, asked, _ = app.stored()
    assert asked["text"] == ASK["content"] and asked["parts"] == [*parts[:2], {"type": "image_url"}]


def test_a_streamed_tool_call_makes_its_round_trip(app, upstream):
    app.tell("My boat is moored at Leith.")
    other = {"id": "t2", "type": "function", "function": {"name": "wind", "arguments": "{}"}}
    start = CALL | {"index": 0, "function": {"name": "tide", "arguments": ""}}
    pieces = [{"index": 0, "function": {"arguments": it}} for it in ('{"at": ', '"Leith"}')]
    deltas = [start, pieces[0], other | {"index": 1}, pieces[1]]
    events = [chunk(role="assistant", tool_calls=[it]) for it in deltas]
    upstream.script += [[*events, chunk("tool_calls"), "[DONE]"], "At six."]
    tools = [{"type": "function", "function": {"name": name}} for name in ("tide", "wind")]
    asked = said("When is high tide where my boat is moored?")
    with app.client.chat.completions.stream(
        model="m", user="ana", messages=[asked], tools=tools
    ) as stream:
        called = stream.get_final_completion().choices[0].message
    assert called.tool_calls[0].function.arguments == CALL["function"]["arguments"]
    results = [said("18:02", "tool", tool_call_id="t1"), said("calm", "tool", tool_call_id="t2")]
    app.create(asked, called.model_dump(exclude_none=True), *results, tools=tools)

    first, second = upstream.requests
    assert "Leith" in upstream.block() and second["messages"][0] == first["messages"][0]
    assert second["messages"][2:] == results and second["tools"] == tools
    assert app.threads()[1] == [asked["content"], "", "18:02", "calm", "At six."]
    stored = app.stored()
    assert [part["tool_call"] for part in stored[2]["parts"]] == [CALL, other]
    assert stored[3]["parts"][1] == {"type": "tool_result", "tool_call_id": "t1"}


def test_every_choice_and_the_usage_arrive_and_the_first_choice_is_stored(app, upstream):
    usage = {"choices": [], "usage": {"prompt_tokens": 1, "completion_tokens": 2}}
    events = [chunk(index=1, content="B"), chunk(content="<think>Hm</think>A"), chunk("stop", 1)]
    events += [chunk(content="a"), chunk("length"), usage]
    upstream.script += [[*events, "[DONE]"], completion(*(said(it, "assistant") for it in "CD"))]
    stream = app.create(ASK, n=2, stream=True, stream_options={"include_usage": True})
    assert [it.to_dict() for it in stream] == events
    assert len(app.create(said("Again"), n=2).choices) == 2
    assert app.threads() == [[ASK["content"], "Aa"], ["Again", "C"]]


def test_the_turn_is_durable_before_the_reply_and_chunks_are_not_held_back(home, app, upstream):
    go_on = threading.Event()

    def events():
        yield chunk(content="First")
        go_on.wait(60)

    upstream.script.append(events())
    with app.create(said(SPARE), stream=True) as stream:
        assert next(stream).choices[0].delta.content == "First"
        app.server.close()
    go_on.set()
    assert App(home.serve()).threads() == [[SPARE]]


@pytest.mark.parametrize(
    "status, body, message",
    [
        (429, {"error": {"message": "Slow down", "code": "rate_limit_exceeded"}}, "Slow down"),
        (400, {"object": "error", "message": f"{KEY} is too poor"}, "<hidden> is too poor"),
        (404, {"error": "no such model"}, "no such model"),
        (403, [{"error": {"message": f"Bearer {KEY}", KEY: 1}}], "Bearer <hidden>"),
        (401, {"error": {"message": f"Bad key: {KEY[:9]}***{KEY[-4:]}"}}, "check `api_key`"),
        (503, f"<html>{KEY}</html>", "answered 503"),
    ],
)
def test_an_error_keeps_its_status_and_loses_the_key(app, upstream, status, body, message):
    upstream.script += [(status, body, {"Retry-After": "7"}), "Noted."]
    with pytest.raises(openai.APIStatusError) as raised:
        app.create(said(SPARE), stream=True)
    reply = raised.value.response
    assert (reply.status_code, reply.headers["retry-after"]) == (status, "7")
    assert message in raised.value.body["message"]
    assert KEY[:9] not in reply.text and KEY[-4:] not in reply.text
    assert app.threads() == [[SPARE]] and len(upstream.requests) == 1
    app.create(said(SPARE))
    assert app.threads() == [[SPARE, "Noted."]]


@pytest.mark.parametrize(
    "ending, message",
    [([{"error": {"message": f"Lost {KEY}"}}], "Lost <hidden>"), ([], "hung up"), (["{"], "JSON")],
)
def test_a_stream_that_fails_cannot_pass_for_a_whole_one(app, upstream, ending, message):
    half = chunk(content="Half", tool_calls=[CALL | {"index": 0}])
    upstream.script.append([half, *ending])
    stream = app.create(ASK, stream=True)
    assert next(stream).choices[0].delta.content == "Half"
    with pytest.raises(openai.APIError, match=message):
        list(stream)
    reply = app.stored()[1]
    assert (reply["text"], reply["metadata"]) == ("Half", {"incomplete": True})
    assert "parts" not in reply


def test_a_finished_stream_needs_no_done(app, upstream):
    upstream.script.append([chunk("stop", content="All")])
    assert joined(app.create(ASK, stream=True)) == "All"
    assert app.stored()[1]["metadata"] == {}


def test_a_client_that_leaves_stops_the_model_and_keeps_its_thread(app, upstream):
    upstream.script.append(time.sleep(0.01) or chunk(content="la ") for _ in itertools.count())
    with app.create(said(SPARE), stream=True) as stream:
        next(stream)
    assert upstream.was_left.wait(60)
    assert eventually(lambda: app.stored()[1:])[0]["metadata"] == {"incomplete": True}
    app.say([said(SPARE), said("la ", "assistant")], "Stop singing.")
    assert [len(thread) for thread in app.threads()] == [4]


def test_a_model_that_is_missing_or_away_is_named(home, upstream):
    request = {"messages": [said(SPARE)], "user": "ana"}
    upstream.script += [(200, "Hello"), (307, "", {"Location": "/v1/other"})]
    server = home.serve()
    refused(server.send("chat_completions", request), 502, "model", "not a JSON object")
    refused(server.send("chat_completions", request), 502, "model", "redirect")
    upstream.shutdown()
    upstream.server_close()
    refused(server.send("chat_completions", request), 503, "unavailable", "cannot be reached")
    assert App(server).threads() == [[SPARE]]
    server = home.configure("").serve()
    refused(server.send("chat_completions", request), 502, "model", "--llm")
    refused(server.send("list_models"), 502, "model", "--llm")


def test_a_model_that_is_another_proxy_works_and_a_loop_is_refused(home, upstream):
    inner = home.serve()
    outer = App(home.configure(settings(f"{inner.url}/v1")).serve())
    # The outer one keeps `user` to itself, so the inner one needs another name.
    assert outer.say([], "Hello", safety_identifier="9f2c")[-1]["content"] == "Reply number 1."
    via = {"Via": upstream.headers[-1]["Via"]}
    for operation in ("chat_completions", "list_models"):
        refused(inner.send(operation, {}, headers=via), 502, "model", "leads back")


def test_a_real_model_answers_from_memory(home):
    program, model = (os.environ.get(f"REMANENT_TEST_{it}") for it in ("LLAMA_SERVER", "GGUF"))
    if not (program and model):
        skip(
            "REMANENT_TEST_LLAMA_SERVER and REMANENT_TEST_GGUF are not set; scripts/test sets them"
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, flags = f"http://127.0.0.1:{port}/v1", "--host 127.0.0.1 --ctx-size 2048 --threads 1"
    command = [program, "--model", model, "--port", str(port), *flags.split()]
    llama = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        app = App(home.configure(settings(url)).serve())
        eventually(lambda: app.server.send("list_models").status_code == 200, 300)
        app.tell("My parrot is called Quillon.")
        asked, options = said("What is my parrot called?"), {"max_tokens": 40, "temperature": 0}
        whole = app.create(asked, **options)
        assert "Quillon" in whole.choices[0].message.content
        usage = {"stream": True, "stream_options": {"include_usage": True}}
        chunks = list(app.create(asked, **options, **usage))
        assert "Quillon" in joined(chunks) and chunks[-1].usage.completion_tokens > 0
        assert "Quillon" not in app.create(asked, user="ben", **options).to_json()
        assert app.threads()[1].count(asked["content"]) == 1
        with pytest.raises(openai.BadRequestError, match="context"):
            app.create(said("word " * 3000))
    finally:
        llama.kill()
        llama.wait()
