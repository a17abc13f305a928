"""Each limit, and overload, with the server's memory capped."""

import contextlib
import http.client
import json
import resource
import select
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import eventually, refused, skip

MIB = 1 << 20
CAP = 768 * MIB


@pytest.fixture(scope="module")
def capped(module_home):
    if sys.platform != "linux":
        skip("capping another process's memory needs Linux")
    server = module_home.serve()
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (CAP, CAP))
    yield server
    assert server.call("list_users")["items"] == []


def message(**fields):
    return {"messages": [{"user": "ana", "text": "Hello", **fields}]}


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


OVER = {
    "id_bytes": ("add_messages", lambda: message(id="i" * 513)),
    "query_bytes": ("recall", lambda: {"user": "ana", "query": "q" * (64 * 1024 + 1)}),
    "text_bytes": ("add_messages", lambda: message(text="t" * (MIB + 1))),
    "message_bytes": ("add_messages", lambda: message(parts=[{"url": "u" * 16 * MIB}])),
    "messages_per_request": ("add_messages", lambda: {"messages": message()["messages"] * 10_001}),
    "page_size": ("list_messages", lambda: {"user": "ana", "limit": 1001}),
    "json_depth": ("add_messages", lambda: message(metadata=nested(64))),
    "path_bytes": ("write_file", lambda: {"path": "p" * 4097, "content": ""}),
}


@pytest.mark.parametrize("limit", OVER)
def test_a_limit_is_named(capped, limit):
    operation, input = OVER[limit]
    refused(capped.send(operation, input()), 400, "invalid_input", limit)


def test_what_is_just_within_the_limits_is_kept(server):
    sent = message(id="i" * 512, text="t" * MIB, metadata=nested(63))
    server.call("add_messages", sent)
    [kept] = server.call("list_messages", {"user": "ana", "limit": 1000})["items"]
    assert kept | sent["messages"][0] == kept


def test_a_file_cannot_grow_past_its_limit(capped):
    part = {"path": "/big", "content": "f" * 32 * MIB}
    assert [capped.call("append_file", part)["offset"] for _ in range(2)] == [0, 32 * MIB]
    refused(capped.send("append_file", part | {"content": "f"}), 400, "invalid_input", "file_bytes")


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())["error"]["message"]


def start_posting(server, length, path="/v1/messages"):
    connection = server.connect()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


def test_a_request_that_is_too_large_is_refused_before_it_is_sent(capped):
    with start_posting(capped, 1 << 40) as connection:
        status, cause = reply_on(connection)
    assert status == 413 and "request_bytes" in cause


def test_a_client_that_sends_it_all_the_same_hears_why(capped):
    for content in (b" " * (64 * MIB + 1), (b" " * MIB for _ in range(70))):
        reply = capped.http.post("/v1/messages", content=content)
        refused(reply, 413, "too_large", "request_bytes")


def test_json_that_would_swell_is_refused_unparsed(capped):
    start = b'{"messages": [{"user": "ana", "parts": '
    wide = capped.http.post("/v1/messages", content=start + b"[" + b"0," * 30 * MIB + b"0]}]}")
    refused(wide, 413, "too_large", "request_values")
    deep = capped.http.post("/v1/messages", content=start + b"[" * 30 * MIB)
    refused(deep, 400, "invalid_input", "json_depth")


def test_many_large_requests_at_once_do_not_exhaust_memory(capped):
    body = json.dumps(message(text="t" * 50 * MIB)).encode()
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda _: capped.http.post("/v1/messages", content=body), range(16))
        statuses = {reply.status_code for reply in replies}
    assert statuses <= {400, 429}
    refused(capped.http.post("/v1/messages", content=body), 400, "invalid_input", "text_bytes")


def test_large_requests_that_hold_the_budget_do_not_shut_small_ones_out(home):
    server = home.configure("[server]\nbody_bytes = 1000000").serve()
    with start_posting(server, 2 * MIB) as hog:
        hog.sendall(b" " * MIB)
        eventually(lambda: "remanent_body_bytes 1000000" in server.send("get_metrics").text)
        busy = server.send("add_messages", message(text="t" * 500_000))
        refused(busy, 429, "busy", "body_bytes")
        assert busy.headers["retry-after"] == "1"
        server.call("add_messages", message())
    eventually(lambda: "remanent_body_bytes 0" in server.send("get_metrics").text)


def test_a_full_lane_refuses_and_leaves_the_others_free(home):
    server = home.configure("[server]\ntransfers = 1\nwaiting = 0").serve()
    with server.connect() as importer:
        importer.sendall(
            b"POST /v1/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
        )
        eventually(lambda: '{kind="transfers"} 1' in server.send("get_metrics").text)
        refused(server.send("export_memory"), 429, "busy", "transfers")
        server.call("add_messages", message())
        assert server.call("recall", {"user": "ana", "query": "hello"})["hits"]
    eventually(lambda: server.send("export_memory").status_code == 200)


def test_a_silent_client_is_let_go(home):
    server = home.configure("[server]\npatience_seconds = 1").serve()
    with start_posting(server, 10) as connection, server.connect() as idle:
        status, cause = reply_on(connection)
        assert status == 408 and "patience_seconds" in cause
        assert idle.recv(1) == b""


@pytest.mark.parametrize("path", ["/v1/import", "/v1/messages"])
def test_a_client_that_trickles_is_let_go(home, path):
    server = home.configure("[server]\npatience_seconds = 2\ntransfers = 1\nwaiting = 0").serve()
    with start_posting(server, MIB, path) as connection:
        # A fast start cannot extend the timeout beyond `patience_seconds`.
        connection.sendall(b" " * (MIB // 2))
        eventually(lambda: connection.send(b" ") and select.select([connection], [], [], 0)[0])
        status, cause = reply_on(connection)
    assert status == 408 and "patience_seconds" in cause
    eventually(lambda: server.send("export_memory").status_code == 200)


def test_an_upload_that_keeps_coming_may_outlast_the_patience(home):
    server = home.configure("[server]\npatience_seconds = 3").serve()

    def lines():
        for number in range(40):
            time.sleep(0.1)
            yield json.dumps({"user": "ana", "text": f"note{number} " * 500}).encode() + b"\n"

    assert server.call("import_memory", content=lines())["added"] == 40


def serve_with_open_files(home, soft, hard):
    if sys.platform != "linux":
        skip("limiting another process's open files needs Linux")
    return home.serve(launcher=["prlimit", f"--nofile={soft}:{hard}"])


def test_the_limit_on_open_files_is_raised_for_the_connections(home):
    server = serve_with_open_files(home.configure("[server]\nconnections = 100"), 64, 4096)
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (1224, 4096)


def test_connections_leave_the_store_half_of_the_open_files(home):
    server = serve_with_open_files(home.configure("[server]\npatience_seconds = 600"), 128, 128)
    server.http.close()
    recall = json.dumps({"user": "ana", "query": "hello"})
    with contextlib.ExitStack() as stack:
        clients = [http.client.HTTPConnection(server.url[7:], timeout=60) for _ in range(140)]
        for client in clients:
            stack.callback(client.close)
            client.request("POST", "/v1/recall", recall)
        for client in clients[:64]:
            with client.getresponse() as reply:
                assert reply.status == 200 and json.load(reply)["hits"] == []
        clients[0].request("POST", "/v1/messages", json.dumps(message()))
        assert clients[0].getresponse().status == 200
        assert select.select([it.sock for it in clients[64:]], [], [], 0)[0] == []
        # Each closed connection lets a waiting one be accepted.
        for leaving, waiting in zip(clients, clients[64:], strict=False):
            leaving.close()
            assert json.load(waiting.getresponse())["hits"]
    assert "could not accept" not in server.log()


def test_limits_can_be_set(home):
    server = home.configure("[limits]\nrequest_bytes = 100\npage_size = 200").serve()
    refused(server.send("add_messages", message(text="t" * 100)), 413, "too_large", "100 bytes")
    refused(server.send("list_users", {"limit": 201}), 400, "invalid_input", "200")


def test_a_client_that_does_not_read_is_let_go(home):
    server = home.configure("[server]\npatience_seconds = 3\nbody_bytes = 1000000").serve()
    home.run("files", "write", "/big", input="f" * 16 * MIB)
    with server.connect() as deaf:
        deaf.sendall(b"GET /v1/file?path=big HTTP/1.1\r\nHost: localhost\r\n\r\n")
        eventually(lambda: "remanent_body_bytes 1000000" in server.send("get_metrics").text)
        eventually(lambda: "remanent_body_bytes 0" in server.send("get_metrics").text)
    assert len(server.call("read_file", {"path": "/big"})["content"]) == 16 * MIB


def test_an_import_of_endless_bad_lines_counts_the_rest(server):
    lines = '{"user": "ana", "text": "Hello"}\n' + "{}\n" * 10_500
    imported = server.call("import_memory", content=lines)
    assert imported["added"] == 1 and imported["problems"][-1]["cause"].startswith("500 more")
