"""Who may use the proxy and for whom, and what it refuses."""

import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import refused, skip
from upstream import App, said

SECRET = "zebrafinch"
MIB = 1 << 20
ASK = {"messages": [said("Which pet do I have?")]}
IN_TALK = {"Remanent-Conversation": "talk"}


@pytest.fixture
def owner(home, upstream):
    owner = App(home.serve(), home.key())
    owner.tell(f"I have a pet {SECRET}.", conversation="talk")
    return owner


def export(owner):
    return owner.server.send("export_memory", {"user": "ana"}, owner.key).text


def test_nobody_else_reads_or_changes_a_memory(home, upstream, owner):
    revoked = home.key()
    home.run("keys", "revoke", revoked.rsplit("_", 1)[0])
    before = export(owner)
    for key, chat, models in [
        (None, 401, 401),
        ("sk-1234", 401, 401),
        (revoked, 401, 401),
        (home.key("--read-only"), 403, 200),
        (home.key("--read-only", "--user", "ana"), 403, 200),
        (home.key("--user", "ben"), 403, 200),
        (home.key("--tenant", "rival"), 200, 200),
        (home.key("--tenant", "rival", "--user", "ana"), 200, 200),
    ]:
        for stream, headers in [
            (False, {}),
            (True, IN_TALK),
            (False, {"Remanent-Memory": "recall"}),
        ]:
            sent = len(upstream.requests)
            request = ASK | {"user": "ana", "stream": stream}
            reply = owner.server.send("chat_completions", request, key, headers)
            assert reply.status_code == chat and SECRET not in reply.text
            assert len(upstream.requests) == sent + (chat == 200)
        assert owner.server.send("list_models", {}, key).status_code == models
    bens = home.key("--user", "ben")
    owner.server.call("chat_completions", ASK | {"safety_identifier": "ana"}, bens, IN_TALK)
    assert SECRET not in str(upstream.requests) and export(owner) == before

    owner.server.call("chat_completions", ASK | {"user": "ana"}, owner.key, IN_TALK)
    assert SECRET in upstream.block() and export(owner) != before


def test_the_user_is_named_by_the_request_or_the_key(home, upstream, owner):
    server, anas = owner.server, home.key("--user", "ana")
    for fields, key in [
        ({"user": "ana", "safety_identifier": "9f2c"}, owner.key),
        ({"user": "", "safety_identifier": "ana"}, owner.key),
        ({"safety_identifier": "9f2c"}, anas),
        ({}, anas),
    ]:
        server.call("chat_completions", ASK | fields, key)
        assert SECRET in upstream.block()
    refused(server.send("chat_completions", ASK, owner.key), 400, "invalid_input", "send `user`")
    assert [user["id"] for user in server.call("list_users", {}, owner.key)["items"]] == ["ana"]


def test_a_web_page_cannot_reach_it(app, upstream):
    for headers in ({"Origin": "https://page.test"}, {"Host": "page.test"}):
        for operation in ("chat_completions", "list_models"):
            refused(app.server.send(operation, {}, headers=headers), 403, "forbidden")
    assert upstream.headers == []


def test_bad_input_and_each_limit_are_named_under_a_memory_cap(app, upstream):
    if sys.platform != "linux":
        skip("capping another process's memory needs Linux")
    resource.prlimit(app.server.process.pid, resource.RLIMIT_DATA, (768 * MIB,) * 2)
    send, http, path = app.server.send, app.server.http, "/v1/chat/completions"
    ask = ASK | {"user": "ana"}
    for fields, headers, word in [
        ({"messages": []}, {}, "`messages`"),
        ({"messages": [said("Hi"), "Ho"]}, {}, "`messages[1]`"),
        ({"user": 7}, {}, "`user`"),
        ({}, {"Remanent-Memory": "no"}, "on, recall or off"),
        ({"user": "u" * 513}, {}, "id_bytes"),
        ({}, {"Remanent-Conversation": "c" * 513}, "id_bytes"),
        ({"messages": [said("t" * (MIB + 1))]}, {}, "text_bytes"),
        ({"messages": [said("t")] * 10_001}, {}, "messages_per_request"),
    ]:
        refused(send("chat_completions", ask | fields, None, headers), 400, "invalid_input", word)
    refused(http.post(path, content=b" " * (64 * MIB + 1)), 413, "too_large", "request_bytes")
    refused(http.post(path, content=b'{"a":' + b"[" * MIB), 400, "invalid_input", "json_depth")
    refused(
        http.post(path, content=b'{"a":[' + b"0," * 3 * MIB), 413, "too_large", "request_values"
    )
    large = b'{"user": "ana", "messages": [{"role": "user", "content": "%b"}]}' % (b"t" * 50 * MIB)
    with ThreadPoolExecutor(8) as pool:
        statuses = set(pool.map(lambda _: http.post(path, content=large).status_code, range(8)))
    assert statuses <= {400, 429}
    refused(http.post(path, content=large), 400, "invalid_input", "text_bytes")
    assert upstream.requests == [] and app.stored() == []
    app.say([], "A long question is no query that is too long. " * 2000)


def test_schemathesis_finds_no_failure_and_no_reply_outside_the_schema(home, app, upstream):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *["run", f"{app.server.url}/openapi.json", "--seed=1", "--generation-database=none"],
            f"--checks={checks},response_schema_conformance",
            *["--max-examples=50", "--phases=coverage,fuzzing", "--suppress-health-check=all"],
            "--include-operation-id-regex=^(chat_completions|list_models)$",
        ],
        cwd=home.folder,
        capture_output=True,
        text=True,
    )
    print(run.stdout)
    assert run.returncode == 0 and upstream.requests, run.stderr
