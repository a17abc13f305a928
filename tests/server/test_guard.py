"""Authentication before any key exists, and the traces that keys leave."""

import json

import pytest
from support import refused


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Host": "127.0.0.1.example:7432"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Origin": "https://page.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_a_web_page_cannot_reach_a_server_without_keys(server, headers):
    message = {"messages": [{"user": "ana", "text": "Planted"}]}
    refused(server.send("add_messages", message, headers=headers), 403, "forbidden", "keys create")
    refused(server.send("list_users", headers=headers), 403, "forbidden")
    assert server.call("list_users")["items"] == []


def test_programs_and_its_own_page_can(server):
    own = {"Origin": server.url, "Sec-Fetch-Site": "same-origin"}
    for headers in [{}, own, {"Host": "LOCALHOST:1"}, {"Host": "[::1]:1"}]:
        assert server.call("get_access", headers=headers)["tenant"] == "default"
    server.call("get_access", key="whatever-openai-sends")
    refused(server.send("get_access", key="rmn_of_another_store"), 401, "unauthorized")


def test_it_will_not_listen_beyond_loopback_without_a_key(home):
    done = home.run("serve", "--listen", "0.0.0.0:0", check=False)
    assert done.returncode == 1 and "remanent keys create" in done.stderr


def test_a_first_key_closes_a_running_server_and_revoking_it_does_not_open_it(home, server):
    key = home.key("--name", "app", "--tenant", "acme", "--user", "ana", "--read-only")
    refused(server.send("get_access"), 401, "unauthorized")
    access = server.call("get_access", key=key, headers={"Host": "memory.example"})
    assert (access["tenant"], access["user"], access["read_only"]) == ("acme", "ana", True)
    [listed] = json.loads(home.run("keys", "list", "--json").stdout)["items"]
    assert key.startswith(listed["id"]) and listed["name"] == "app"
    assert "revoked" in home.run("keys", "revoke", listed["id"]).stdout
    for sent in (key, None):
        refused(server.send("get_access", key=sent), 401, "unauthorized")
    assert server.http.get("/healthz").status_code == 200
    assert home.run("keys", "revoke", "rmn_unknown", check=False).returncode == 1


def test_secrets_and_users_words_are_in_no_log_metric_or_list(home):
    key = home.key()
    server = home.serve()
    user, word = "femke@mail.example", "marzipan"
    server.call("add_messages", {"messages": [{"user": user, "text": word}], "wait": True}, key)
    server.call("recall", {"user": user, "query": word}, key)
    server.send("list_messages", {"user": user, "limit": word}, key)
    server.http.get(f"/v1/{word}")
    server.http.request(word.upper(), "/v1/messages")
    metrics = server.send("get_metrics", key=key).text
    assert 'remanent_requests_total{method="POST",route="/v1/recall",status="200"} 1' in metrics
    lines = [json.loads(line) for line in server.log().splitlines() if line.startswith("{")]
    [line] = [line for line in lines if line.get("route") == "/v1/recall"]
    assert line["status"] == 200 and key.startswith(line["key"])
    shown = (server.log() + metrics + home.run("keys", "list").stdout).lower()
    secret = key.rsplit("_", 1)[1]
    assert not any(private in shown for private in (secret, "femke", word))
    assert not any(secret.encode() in it.read_bytes() for it in home.folder.glob("memory.db*"))


def test_a_private_server_takes_its_parents_secret_alone_and_ends_with_it(home):
    stored, secret = home.key(), "only-the-parent-knows-this-one"
    server = home.serve(secret=secret)
    server.call("get_access", key=secret)
    for key in (None, stored):
        refused(server.send("get_access", key=key), 401, "unauthorized")
    server.process.stdin.close()
    assert server.process.wait(60) == 0
    assert home.run("serve", "--private", input="short\n", check=False).returncode == 1
