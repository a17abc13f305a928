"""What the routes do for an ordinary caller."""

import base64
import json
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from support import ROOT, eventually, refused

ANA = {"user": "ana"}


def add(server, *texts, **options):
    messages = [{"text": text, **ANA} for text in texts]
    return server.call("add_messages", {"messages": messages, **options})


def pages(server, operation, input):
    items, cursor = [], {}
    while True:
        page = server.call(operation, input | cursor)
        items += page["items"]
        if page["next"] is None:
            return items
        cursor = {"cursor": page["next"]}


def events(lines):
    event = {}
    for line in lines:
        if line:
            name, value = line.split(": ", 1)
            event[name] = value
        else:
            yield event
            event = {}


def test_the_document_in_docs_is_the_one_that_is_served(server):
    served, path = server.http.get("/openapi.json").text, ROOT / "docs/openapi.json"
    if os.environ.get("UPDATE_OPENAPI"):
        path.write_text(served)
    assert path.read_text() == served, "run the tests with UPDATE_OPENAPI=1"
    manual = (ROOT / "docs/http.md").read_text()
    assert [it["path"] for it in server.operations.values() if it["path"] not in manual] == []


def test_schemathesis_finds_no_failure_and_no_reply_outside_the_schema(home):
    server = home.use_model().serve("--demo", "--log", "off")
    # Made-up ids alone would seldom get past "not found".
    fact = server.call("list_facts", {"user": "mei"})["items"][0]["id"]
    server.call("create_conversation", {"id": fact, "user": "mei"})
    server.call("set_workflow_state", {"id": fact, "workflow": "w", "status": "s"})
    home.env |= {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("known_ids.py")), "KNOWN": fact}
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *["run", f"{server.url}/openapi.json", "--seed=1", "--generation-database=none"],
            f"--checks={checks},response_schema_conformance",
            f"--max-examples={os.environ.get('SCHEMATHESIS_EXAMPLES', 10)}",
            *["--phases=coverage,fuzzing", "--suppress-health-check=all", "--request-timeout=120"],
            # A watch never ends, and the others need a model's server.
            "--exclude-operation-id-regex=^(watch_files|chat_completions|list_models)$",
        ],
        cwd=home.folder,
        env=home.env,
        capture_output=True,
        text=True,
    )
    print(run.stdout)
    assert run.returncode == 0, run.stderr


def test_a_write_that_waits_gives_facts_and_a_later_one_supersedes_them(home):
    server = home.use_model().serve()
    added = add(server, "I live in Ghent.", wait=True)
    assert (added["facts"], added["pending"], added["failed"]) == (1, [], [])
    add(server, "I have moved to Porto.", wait=True)
    old, new = server.call("list_facts", {"status": "all", **ANA})["items"]
    assert old["superseded_by"] == new["id"] and old["sources"][0]["id"] == added["ids"][0]
    assert "Porto" in server.call("get_profile", ANA)["items"][0]["text"]
    recalled = server.call("recall", {"query": "Where is my home?", "explain": True, **ANA})
    assert "Porto" in recalled["context"] and recalled["hits"][0]["explain"]
    assert server.call("restore_fact", {"id": old["id"], **ANA})["status"] == "current"


def test_a_wait_names_what_is_unfinished(home):
    server = home.serve("--no-facts")
    added = add(server, "I live in Ghent.", wait=True, wait_seconds=0.1)
    assert added["pending"] == added["ids"]
    assert [it["id"] for it in server.call("list_unfinished")["items"]] == added["ids"]
    # The server stands in for an LLM that refuses every call.
    broken = home.serve("--llm", "any", "--llm-url", f"{server.url}/nowhere")
    added = add(broken, "I keep bees.", wait=True)
    assert added["notices"] and added["ids"] == added["failed"] + added["pending"]


def test_a_repeated_idempotency_key_adds_nothing_and_overwrites_nothing(server):
    def send(*texts, key):
        body = {"messages": [{"text": text, **ANA} for text in texts]}
        return server.call("add_messages", body, headers={"Idempotency-Key": key})["ids"]

    first = send("Yes", "Yes", key="a")
    assert (
        send("Yes", "Yes", key="a")
        == first
        == add(server, "Yes", "Yes", idempotency_key="a")["ids"]
    )
    send("No", key="a")
    send("Yes", key="b")
    stored = [it["text"] for it in server.call("list_messages", ANA)["items"]]
    assert stored == ["Yes", "Yes", "No", "Yes"]
    restamped = {"messages": [{"text": "Yes", "time": "2030-01-01", **ANA}], "idempotency_key": "a"}
    assert server.call("add_messages", restamped)["ids"] == first[:1]


def test_every_list_pages_to_its_end(server):
    names = [f"n{number:02}" for number in range(70)]
    notes = [{"conversation": it, "text": it, **ANA} for it in names]
    server.call(
        "add_messages", {"messages": notes + [{"user": it, "text": it} for it in names[:7]]}
    )
    for name in names[:7]:
        server.call("create_conversation", {"id": name, **ANA})
        server.call("set_workflow_state", {"id": name, "workflow": "w", "status": "running"})
    for operation, input, field, expected in [
        ("list_messages", {"limit": 35, **ANA}, "text", names),
        ("list_transcripts", {"limit": 35, **ANA}, "opening", names),
        ("list_users", {"limit": 3}, "id", ["ana", *names[:7]]),
        ("list_conversations", {"limit": 3}, "id", names[:7]),
        ("query_workflow_states", {"limit": 3, "offset": 1}, "id", names[:6]),
    ]:
        assert sorted(it[field] for it in pages(server, operation, input)) == expected


def test_a_whole_list_has_no_cap_and_leaves_room_for_paging(home):
    server = home.configure("[limits]\npage_size = 100").serve()
    place, ids = {"conversation": "default", **ANA}, [str(number) for number in range(150)]
    server.call("add_messages", {"messages": [{"id": it, "text": it, **place} for it in ids]})
    server.call("save_steps", {"steps": [{"id": it, **place} for it in ids]})
    for operation in ("get_history", "list_steps"):
        assert [it["id"] for it in server.call(operation, place)["items"]] == ids
        for name in ("limit", "cursor"):
            refused(server.send(operation, place | {name: 1}), 400, "invalid_input", name)


def test_a_page_of_large_messages_ends_early_and_misses_none(home):
    server = home.configure("[limits]\nmessage_bytes = 1000").serve()
    add(server, *["word " * 20] * 80)
    assert len(server.call("list_messages", ANA)["items"]) == 10
    assert len(pages(server, "list_messages", ANA)) == 80


@pytest.mark.parametrize("user", ["a/b?c=d&e#f", "..", "a+b c%20", "林\U0001f41d", "123", "true"])
def test_ids_are_any_text(server, user):
    server.call("add_messages", {"messages": [{"user": user, "conversation": user, "text": "Hi"}]})
    [kept] = server.call("get_history", {"user": user, "conversation": user})["items"]
    assert kept["user"] == user


def test_query_syntax_in_an_id_or_in_metadata_is_only_text(server):
    odd = "d'arcy\"]} OR | * --"
    tagged = {"metadata": {odd: odd}}
    server.call("add_fact", {"text": "Owes an invoice", **tagged, **ANA})
    search = {"user": odd, "query": f"invoice {odd}", **tagged}
    assert server.call("recall", search)["hits"] == []
    assert server.call("list_facts", {"user": odd})["items"] == []

    server.call("add_fact", {"user": odd, "text": "Disputes an invoice", **tagged})
    server.call("add_fact", {"user": odd, "text": "Frames every invoice"})
    hits = server.call("recall", {"kinds": ["fact"], **search})["hits"]
    assert [(it["text"], it["metadata"]) for it in hits] == [("Disputes an invoice", {odd: odd})]


def test_an_empty_user_is_refused_and_never_means_everyone(home, server):
    add(server, "I keep hens.", wait=True)
    before = server.send("export_memory").text
    for operation, input in [
        ("forget", {"all": True}),
        ("clear_messages", {}),
        ("delete_working_memory", {}),
        ("export_memory", {}),
    ]:
        refused(server.send(operation, {"user": "", **input}), 400, "invalid_input", "`user`")
    command = home.run("forget", "--user", "", "--all", check=False)
    assert command.returncode == 1 and "`user` is empty" in command.stderr
    assert "hens" in before and server.send("export_memory").text == before


def test_errors_name_the_field_and_quote_no_text(server):
    for content, words in [
        ('{"user": "ana"}', ["missing field `query`"]),
        ('{"user": "ana", "query": "q", "limt": 1}', ["unknown field `limt`"]),
        ('{"user": "ana", "query": "q", "limit": "marzipan"}', ["`limit`", "a string"]),
        ('{"user": "ana", "query": "q", "exclude": [{"id": "m"}]}', ["`exclude[0]`"]),
        ('{"user": "ana",\n"query"}', ["not valid JSON", "line 2"]),
        ('["ana", "q"]', ["a JSON object"]),
    ]:
        reply = server.http.post("/v1/recall", content=content)
        refused(reply, 400, "invalid_input", *words)
        assert "marzipan" not in reply.text
    bad = {"messages": [{"text": "Fine", **ANA}, {"text": "No user"}]}
    refused(server.send("add_messages", bad), 400, "invalid_input", "messages[1]", "`user`")
    refused(server.http.get("/v1/messages?user=a&user=b"), 400, "invalid_input", "twice")
    refused(server.http.get("/v1/messages?user=%FF"), 400, "invalid_input", "UTF-8")
    refused(server.send("forget", ANA), 400, "invalid_input", "`all`")
    refused(server.send("forget", {"all": True, "fact": "f", **ANA}), 400, "invalid_input")
    refused(server.http.get("/v1/recall"), 405, "method_not_allowed")
    refused(server.http.get("/v2"), 404, "not_found")
    assert server.http.get("/v1/facts?user=ana&as_of=&limit=&cursor=").json()["items"] == []


def test_misplaced_or_misspelt_input_is_refused_and_not_ignored(server):
    add(server, "Keep me")
    clear = server.http.post("/v1/messages/clear?conversation=other", json=ANA)
    refused(clear, 400, "invalid_input", "no query string")
    wipe = server.http.request("DELETE", "/v1/vectors", json={"collection": "other"})
    refused(wipe, 400, "invalid_input", "no body")
    item = {"id": "v", "vector": [1], "metdata": ANA}
    refused(server.send("upsert_vectors", {"items": [item]}), 400, "invalid_input", "metdata")
    step = {"conversation": "c", "id": "s", "text": "Lost", **ANA}
    refused(server.send("save_steps", {"steps": [step]}), 400, "invalid_input", "`text`")
    assert server.call("list_messages", ANA)["items"]


def test_null_says_something_else_than_leaving_a_field_out(server):
    file = {"path": "/a", "content": "x"}
    version = server.call("write_file", file | {"if_version": None})["version"]
    refused(server.send("write_file", file | {"if_version": None}), 409, "condition_failed")
    server.call("write_file", file | {"if_version": version})
    server.call("set_working_memory", {"content": "", "expected": None, **ANA})
    again = server.send("set_working_memory", {"content": "b", "expected": None, **ANA})
    refused(again, 409, "condition_failed")
    run = {"id": "r", "workflow": "w", "status": "s", "conversation": "c", "data": {"a": 1, "b": 2}}
    server.call("set_workflow_state", run | ANA)
    change = {"id": "r", "conversation": None, "data": {"c": None}, "remove": ["a"]}
    state = server.call("update_workflow_state", change)
    assert (state["user"], state["data"]) == ("ana", {"b": 2, "c": None})
    assert "conversation" not in state


def test_an_export_imports_into_another_tenant(home):
    first, second = home.key(), home.key("--tenant", "second")
    server = home.serve()
    lines = '{"text": "I keep bees."}\nnot JSON\n'
    imported = server.call("import_memory", ANA, first, content=lines)
    assert imported["added"] == 1 and imported["problems"][0]["line"] == 2
    export = server.send("export_memory", {}, first).text
    server.call("import_memory", {}, second, content=export)
    assert server.send("export_memory", {}, second).text == export
    assert home.run("export", "--tenant", "second").stdout == export


def test_an_import_of_which_nothing_can_be_read_is_refused(server):
    for content, causes in [
        (b"%PDF-1.7\n\x00\xff private", ["nothing was imported"]),
        ('{"text": "private"}', ["user"]),
        ('{"user": "ana"}\n' * 9, ["line 1:", "line 5:", "and more"]),
    ]:
        reply = server.send("import_memory", content=content)
        refused(reply, 400, "invalid_input", *causes)
        assert "private" not in reply.text
    nothing = server.send("export_memory").text
    assert server.call("import_memory", content=nothing)["problems"] == []
    partly = '{"user": "ana", "text": "Hello"}\nnot JSON\n'
    assert [server.call("import_memory", content=partly)["added"] for _ in range(2)] == [1, 0]


def test_the_command_prints_what_the_route_returns(home, server):
    add(server, "I keep bees.", wait=True)
    for command, operation in [("facts", "list_facts"), ("profile", "get_profile")]:
        printed = json.loads(home.run(command, "--json", "--user", "ana").stdout)
        assert printed["items"] and printed == server.call(operation, ANA)
    line = '{"text": "I live in Ghent."}'
    printed = json.loads(home.run("import", "--json", "--user", "bo", "-", input=line).stdout)
    del printed["inputs"]
    server.call("forget", {"user": "bo", "all": True})
    assert printed == server.call("import_memory", {"user": "bo"}, content=line)


def test_embeddings_cover_a_long_text_and_refuse_another_model(home):
    server = home.use_model().serve()
    start = "The weather was mild all week. " * 100
    texts = [start, start + "Then the violin arrived from Cremona. " * 100, ""]
    plain, longer, _ = (it["embedding"] for it in server.call("embed", {"input": texts})["data"])
    assert sum(it * it for it in longer) == pytest.approx(1, abs=1e-4)
    assert sum(a * b for a, b in zip(plain, longer, strict=True)) < 0.9
    [packed] = server.call("embed", {"input": start, "encoding_format": "base64"})["data"]
    unpacked = struct.unpack("<384f", base64.b64decode(packed["embedding"]))
    assert list(unpacked) == pytest.approx(plain, abs=0.02)
    other = server.send("embed", {"input": "a", "model": "text-embedding-3-small"})
    refused(other, 400, "invalid_input", "MiniLM")


def test_a_watch_hears_other_processes_resumes_and_ends_with_its_key(home):
    key = home.key()
    server = home.serve()

    def watch(**headers):
        request = server.request("watch_files", {"path": "/plans"}, key, headers)
        return events(server.http.send(request, stream=True).iter_lines())

    first = watch()
    assert next(first)["event"] == "ready"
    for path in ("/elsewhere", "/plans/a"):
        home.run("files", "write", path, input="x")
    heard = next(first)
    assert json.loads(heard["data"])["path"] == "/plans/a"
    server.call("delete_file", {"path": "/plans/a"}, key)
    second = watch(**{"Last-Event-ID": heard["id"]})
    next(second)
    assert json.loads(next(second)["data"]) == {"event": "deleted", "path": "/plans/a"}
    home.run("keys", "revoke", key.rsplit("_", 1)[0])
    home.run("files", "write", "/plans/b", input="x")
    [last] = second
    assert json.loads(last["data"])["error"]["code"] == "unauthorized"


def test_a_shutdown_finishes_the_request_in_hand_and_ends_watches(home, server):
    watch = server.http.send(server.request("watch_files"), stream=True)
    line = b'{"user": "ana", "text": "Sent across a shutdown"}'
    with server.connect() as importer:
        head = f"POST /v1/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(line)}\r\n\r\n"
        importer.sendall(head.encode() + line[:9])
        eventually(lambda: '{kind="transfers"} 1' in server.send("get_metrics").text)
        server.process.send_signal(signal.SIGTERM)
        assert b"ready" in watch.read()
        with pytest.raises(httpx.TransportError):
            server.http.get("/healthz")
        importer.sendall(line[9:])
        assert importer.recv(100).startswith(b"HTTP/1.1 200")
    assert server.process.wait(60) == 0
    assert "across a shutdown" in home.run("export").stdout


def test_the_demo_leaves_nothing_behind(home):
    server = home.serve("--demo")
    assert server.call("list_users")["items"][0]["messages"] > 50
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    assert [it.name for it in home.folder.iterdir()] == ["server-0.log"]
