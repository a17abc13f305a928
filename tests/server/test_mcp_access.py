"""Checks that no MCP tool gives unauthorised callers Ana's data, and checks the limits."""

import json
import resource
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from host import READING, WRITING, message, over_http, post
from support import refused, skip

SECRET = "zebrafinch"
MIB = 1 << 20


def fill(server, key):
    """Returns each tool's arguments, ordered so that they all succeed for the owner."""
    said = f"I have a pet {SECRET}."
    with over_http(server, key) as host:
        kept, fact = host.items("remember", text=f"The {SECRET} sings.", facts=[{"text": said}])
        host.call("write_file", path="/notes.md", content=said)
        host.call("write_file", path=f"/{SECRET}", content="")
    server.call("settle", {}, key)
    return [
        ("recall", {"query": "my pet"}),
        ("profile", {}),
        ("list_files", {}),
        ("read_file", {"path": "/notes.md"}),
        ("correct", {"fact": fact["fact"], "text": "I own a cello."}),
        ("remember", {"facts": [{"text": "I own a viola.", "replaces": fact["fact"]}]}),
        ("remember", {"text": "I row."}),
        ("forget", {"fact": fact["fact"]}),
        ("forget", kept),
        ("write_file", {"path": "/notes.md", "content": "x", "version": 1}),
        ("delete_file", {"path": "/notes.md"}),
    ]


@pytest.fixture(scope="module")
def world(module_home):
    owner, server = module_home.key(), module_home.serve()
    aims = fill(server, owner)
    return server, aims, lambda: server.send("export_memory", {"user": "ana"}, owner).text


def test_the_aims_cover_the_tools_and_are_true(home):
    owner, server = home.key(), home.serve()
    aims = fill(server, owner)
    with over_http(server, home.key("--user", "ana"), query="") as host:
        assert {tool for tool, _ in aims} == set(host.tools())
        for tool, arguments in aims:
            before = server.send("export_memory", {}, owner).text
            told = str(host.call(tool, **arguments))
            has_changed = server.send("export_memory", {}, owner).text != before
            assert has_changed if tool in WRITING else SECRET in told, tool


def test_no_tool_answers_without_a_key_or_with_another_users(world, module_home):
    server, aims, export = world
    revoked, bens, before = module_home.key(), module_home.key("--user", "ben"), export()
    module_home.run("keys", "revoke", revoked.rsplit("_", 1)[0])
    for tool, arguments in aims:
        for key in (None, "sk-1234", revoked):
            refused(post(server, message(tool, **arguments), key), 401, "unauthorized")
        refused(post(server, message(tool, **arguments), bens), 403, "forbidden")
    assert export() == before


@pytest.mark.parametrize(
    "limit, query",
    [
        (["--tenant", "rival"], "?user=ana"),
        (["--tenant", "rival", "--user", "ana"], ""),
        (["--user", "ben"], ""),
        ([], "?user=ana%20"),
    ],
)
def test_someone_else_sees_and_changes_nothing(world, module_home, limit, query):
    server, aims, export = world
    before = export()
    with over_http(server, module_home.key(*limit), query) as host:
        for tool, arguments in aims:
            assert SECRET not in str(host.attempt(tool, **arguments))
            for extra in ({"user": "ana"}, {"space": "user:ana"}):
                assert "unknown field" in host.failure(tool, **arguments, **extra)
        assert "not_found" in host.failure("read_file", path="../user:ana/notes.md")
    assert export() == before


@pytest.mark.parametrize("limit", [[], ["--user", "ana"]])
def test_a_read_only_key_has_only_the_tools_that_read(world, module_home, limit):
    server, aims, export = world
    before = export()
    with over_http(server, module_home.key("--read-only", *limit)) as host:
        assert set(host.tools()) == READING and "`remember`" not in host.client.instructions
        for tool, arguments in aims:
            if tool in READING:
                assert SECRET in str(host.call(tool, **arguments))
            else:
                assert "may only read" in host.failure(tool, **arguments)
    assert export() == before


def test_host_and_origin_matter_until_there_is_a_key(home, server):
    call = message("profile")
    foreign = [{"Origin": "https://page.test"}, {"Host": "memory.test"}]
    for headers in foreign:
        refused(post(server, call, headers=headers), 403, "forbidden")
    reply = post(server, call, headers={"Origin": server.url})
    assert "result" in reply.json() and "mcp-session-id" not in reply.headers
    refused(post(server, call, query=""), 400, "invalid_input", "/mcp?user=")
    refused(post(server, call, query="?user=a&user=b"), 400, "invalid_input", "twice")
    assert server.http.get("/mcp?user=ana").status_code == 405
    key = home.key()
    assert all("result" in post(server, call, key, headers=it).json() for it in foreign)


def test_each_limit_is_named_under_a_memory_cap(server):
    if sys.platform != "linux":
        skip("capping another process's memory needs Linux")
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (768 * MIB,) * 2)
    refused(post(server, b" " * (64 * MIB + 1)), 413, "too_large", "request_bytes")
    refused(post(server, b'{"params":' + b"[" * MIB), 400, "invalid_input", "json_depth")
    refused(post(server, b'{"params":[' + b"0," * 3 * MIB), 413, "too_large", "request_values")
    refused(post(server, message("profile"), query="?user=" + "u" * 513), 400, "invalid_input")
    large = json.dumps(message("remember", text="t" * 50 * MIB))
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: post(server, large).status_code, range(8))) <= {200, 429}
    for body, limit in [
        (large, "text_bytes"),
        (message("remember", facts=[{"text": "t" * (MIB + 1)}]), "text_bytes"),
        (message("recall", query="q" * (64 * 1024 + 1)), "query_bytes"),
        (message("write_file", path="p" * 4097, content=""), "path_bytes"),
        (message("forget", fact="f" * 513), "id_bytes"),
    ]:
        result = post(server, body).json()["result"]
        assert result["isError"] and limit in result["content"][0]["text"]
    assert server.call("list_users")["items"] == []
