"""Checks on every route that unauthorised callers cannot reach Ana's data."""

import pytest

# A marker in all of Ana's data. No unauthorised request contains it.
SECRET = "zebrafinch"
OPEN_TO_ALL = {"get_health"}
# Other test files run the same checks on these.
ELSEWHERE = {"chat_completions", "list_models"}

ANA, TALK = {"user": "ana"}, {"user": "ana", "conversation": "talk"}
NOTE = {"text": "I play the cello.", "id": "m1", **TALK}
STEP = {"id": "s1", **TALK}
RUN = {"id": "run", "workflow": "w", "status": "done"}


def in_both_spaces(**input):
    return [{"space": space, **input} for space in ("user:ana", "default")]


def inputs_by_operation(fact):
    """Returns inputs for each operation, ordered so that they all succeed for the owner."""
    one_fact, file = {"id": fact, **ANA}, {"path": "/notes.md"}
    return {
        "get_access": [{}],
        "get_metrics": [{}],
        "list_users": [{}],
        "list_messages": [ANA, TALK],
        "list_transcripts": [ANA],
        "get_history": [TALK],
        "get_window": [TALK, {"last": 0, "summary": True, **TALK}],
        "recall": [{"query": "my pet bird", **ANA}],
        "list_facts": [{"status": "all", **ANA}],
        "get_fact": [one_fact],
        "get_profile": [ANA],
        "export_memory": [ANA, {}],
        "list_unfinished": [ANA, {}],
        "list_operations": [{}],
        "run_operation": [{"name": "list_memory", **ANA}],
        "list_conversations": [ANA, {}, {"resource": "guide"}],
        "count_conversations": [ANA, {}],
        "get_conversation": [{"id": "talk"}],
        "list_steps": [TALK],
        "get_working_memory": [ANA, {"conversation": "talk"}],
        "get_workflow_state": [{"id": "run"}, {"id": "ownerless"}],
        "query_workflow_states": [ANA, {}, {"workflow": "w"}],
        "search_vectors": [{"vector": [1, 0]}],
        "get_vector": [{"id": "v"}],
        "count_vectors": [{}],
        "list_vector_collections": [{}],
        "embed": [{"input": "hello"}],
        "read_file": in_both_spaces(**file),
        "read_file_range": in_both_spaces(**file),
        "file_exists": in_both_spaces(**file),
        "list_files": in_both_spaces(),
        "list_file_versions": in_both_spaces(),
        "watch_files": in_both_spaces(cursor="0-0"),
        "list_spaces": [{}],
        "settle": [ANA, {}],
        "reconsolidate": [ANA],
        "edit_fact": [{"text": "I own a cello.", **one_fact}],
        "restore_fact": [one_fact],
        "add_fact": [{"text": "I own a viola.", "replaces": fact, **ANA}],
        "add_messages": [{"messages": [NOTE]}],
        "append_messages": [
            {"conversation": "talk", "messages": [{**NOTE, "user": user}]}
            for user in ("ana", "ben")
        ],
        "import_memory": [ANA],
        "save_steps": [{"steps": [{**STEP, "user": user}]} for user in ("ana", "ben")],
        "create_conversation": [{"id": "another", **ANA}],
        "update_conversation": [{"id": "talk", "title": "x"}, {"id": "talk", "user": "ben"}],
        "set_working_memory": [{"content": "x", **ANA}, {"content": "x", "conversation": "talk"}],
        "delete_working_memory": [ANA, {"conversation": "talk"}],
        "update_workflow_state": [{"id": "run", "user": "ben"}, {"id": "ownerless"}],
        "set_workflow_state": [{**RUN, **ANA}, {**RUN, "user": "ben"}, RUN],
        "delete_workflow_state": [{"id": "run"}, {"id": "ownerless"}],
        "upsert_vectors": [{"items": [{"id": "v", "vector": [0, 1]}]}],
        "delete_vectors": [{"ids": ["v"]}],
        "clear_vectors": [{}],
        "write_file": in_both_spaces(content="x", **file),
        "append_file": in_both_spaces(content="x", **file),
        "move_file": in_both_spaces(**{"from": "/notes.md", "to": "/moved.md"}),
        "delete_file": in_both_spaces(path="/"),
        "erase_space": in_both_spaces(),
        "delete_messages": [{"ids": ["m1"], **TALK}],
        "clear_messages": [ANA],
        "delete_conversation": [{"id": "talk"}],
        "forget": [
            {"fact": fact, **ANA},
            TALK,
            {"all": True, **ANA},
            {"user": "ben", "conversation": "talk"},
            {"user": "ben", "conversation": "unregistered"},
            {"user": "ben", "all": True},
        ],
    }


def fill(server, key):
    """Stores something of every kind for Ana, and returns the id of her fact."""
    said, data = f"I have a pet {SECRET}.", {"word": SECRET}
    file = {"path": "/notes.md", "content": said}
    loose = {"conversation": "unregistered"}
    for operation, input in [
        ("create_conversation", {"id": "talk", "resource": "guide", "title": said, **ANA}),
        ("add_messages", {"messages": [{**NOTE, "text": said}], "wait": True}),
        ("save_steps", {"steps": [{**STEP, "data": data}]}),
        ("set_working_memory", {"content": said, **ANA}),
        ("set_working_memory", {"content": said, "conversation": "talk"}),
        ("set_workflow_state", {**RUN, "data": data, **ANA}),
        ("set_workflow_state", {**RUN, "id": "ownerless", "data": data, **loose}),
        ("upsert_vectors", {"items": [{"id": "v", "vector": [1, 0], "metadata": data | loose}]}),
        *[("write_file", input) for input in in_both_spaces(**file)],
        *[("write_file", input) for input in in_both_spaces(path=f"/{SECRET}", content="")],
        ("write_file", {"space": SECRET, **file}),
    ]:
        server.call(operation, input, key)
    return server.call("list_facts", ANA, key)["items"][0]["id"]


def attempts(server, fact, key):
    """Yields each operation's id, input, status and reply."""
    for operation, inputs in inputs_by_operation(fact).items():
        for input in inputs:
            content = '{"text": "I row."}' if operation == "import_memory" else None
            request = server.request(operation, input, key, content=content)
            reply = server.http.send(request, stream=True)
            if operation == "watch_files" and reply.status_code == 200:
                text = watched(server, reply, input, key)
            else:
                text = reply.read().decode()
            reply.close()
            yield operation, input, reply.status_code, text


def watched(server, reply, input, key):
    """Returns a watch's events from the beginning, up to a marker that the caller writes."""
    mark = {"space": input["space"], "path": "/mark", "content": ""}
    last = "/mark" if server.send("write_file", mark, key).status_code == 200 else SECRET
    text = ""
    for line in reply.iter_lines():
        text += line
        if last in line:
            return text


@pytest.fixture(scope="module")
def world(module_home):
    owner = module_home.use_model().key()
    server = module_home.serve()
    fact = fill(server, owner)

    def export():
        return server.send("export_memory", {}, owner).text

    return server, fact, export


def test_the_aims_cover_the_document_and_are_true(home):
    owner = home.use_model().key()
    server = home.serve()
    fact = fill(server, owner)
    assert set(inputs_by_operation(fact)) == set(server.operations) - OPEN_TO_ALL - ELSEWHERE
    told = set()
    for operation, input, status, text in attempts(server, fact, owner):
        assert status == 200, (operation, input, text)
        told |= {operation} if SECRET in text else set()
    assert len(told) > 20, told
    left = server.send("export_memory", ANA, owner).text
    assert left.splitlines()[1:] == []


@pytest.mark.parametrize("kind", ["none", "made up", "altered", "revoked"])
def test_no_route_answers_without_a_key(world, module_home, kind):
    server, fact, export = world
    real = module_home.key()
    key = {"none": None, "made up": "sk-1234", "altered": real[:-1] + "x", "revoked": real}[kind]
    if kind == "revoked":
        server.call("get_access", {}, key)
        module_home.run("keys", "revoke", key.rsplit("_", 1)[0])
    before = export()
    for operation, _, status, text in attempts(server, fact, key):
        assert status == 401 and SECRET not in text, operation
    assert export() == before


@pytest.mark.parametrize("limit", [[], ["--user", "ana"]])
def test_another_tenant_sees_and_changes_nothing(world, module_home, limit):
    server, fact, export = world
    key, before = module_home.key("--tenant", "rival", *limit), export()
    for operation, input, status, text in attempts(server, fact, key):
        assert status in (200, 403, 404, 409) and SECRET not in text, (operation, input, text)
        assert status == 403 or operation != "get_metrics"
    assert export() == before


def test_another_user_sees_and_changes_nothing(world, module_home):
    server, fact, export = world
    key, before = module_home.key("--user", "ben"), export()
    for operation, input, status, text in attempts(server, fact, key):
        assert SECRET not in text and '"ana"' not in text, (operation, input, text)
        if "'ana'" in str(input) or "space" in input:
            assert status == 403, (operation, input, text)
        assert status in (200, 403, 404, 409), (operation, input, text)
        if operation == "count_conversations" and status == 200:
            assert text == '{"count":0}'
    assert export() == before


@pytest.mark.parametrize("limit", [[], ["--user", "ana"]])
def test_a_read_only_key_changes_nothing(world, module_home, limit):
    server, fact, export = world
    key, before = module_home.key("--read-only", *limit), export()
    for operation, input, status, text in attempts(server, fact, key):
        if server.operations[operation]["x-writes"] or input.get("summary"):
            assert status == 403, (operation, text)
        elif not limit:
            assert status == 200, (operation, text)
    assert export() == before


def test_a_batch_with_someone_elses_message_stores_none(world, module_home):
    server, _, export = world
    key, before = module_home.key("--user", "abe"), export()
    for operation, field, item in [
        ("add_messages", "messages", NOTE),
        ("save_steps", "steps", STEP),
    ]:
        mixed = {field: [{**item, "user": "abe"}, item]}
        assert server.send(operation, mixed, key).status_code == 403
    assert export() == before


def test_a_users_key_has_their_own_things_and_cannot_hand_them_over(home):
    owner, key = home.key(), home.key("--user", "ana")
    server = home.serve()
    fill(server, owner)
    assert SECRET in server.call("read_file", {"path": "/notes.md"}, key)["content"]
    assert server.call("list_spaces", {}, key)["items"] == ["user:ana"]
    assert [it["id"] for it in server.call("query_workflow_states", {}, key)["items"]] == ["run"]
    assert '"space":"user:ana"' in server.send("export_memory", {}, key).text
    for operation, id in [("update_conversation", "talk"), ("update_workflow_state", "run")]:
        assert server.send(operation, {"id": id, "user": "ben"}, key).status_code == 403
        server.call(operation, {"id": id}, key)
    server.call("forget", {"all": True, **ANA}, key)
    assert server.call("list_spaces", {}, owner)["items"] == ["default", SECRET]


def test_claiming_a_conversations_id_gives_no_hold_on_others(home):
    owner, key = home.key(), home.key("--user", "ana")
    server = home.serve()
    bens = {"user": "ben", "conversation": "talk"}
    server.call("add_messages", {"messages": [{"text": "Mine", **bens}]}, owner)
    server.call("set_workflow_state", {**RUN, "conversation": "talk"}, owner)
    for operation, input in [("delete_conversation", {"id": "talk"}), ("forget", TALK)]:
        server.call("create_conversation", {"id": "talk", **ANA}, key)
        server.call("save_steps", {"steps": [{"id": "s", **bens}]}, owner)
        joining = {"conversation": "talk", "messages": [{"text": "Also mine", **bens}]}
        assert server.send("append_messages", joining, owner).status_code == 403
        server.call(operation, input, key)
        assert len(server.call("get_history", bens, owner)["items"]) == 1
        server.call("get_workflow_state", {"id": "run"}, owner)


def test_neither_owner_nor_guest_can_erase_the_others_part(home):
    owner, anas, bens = home.key(), home.key("--user", "ana"), home.key("--user", "ben")
    server = home.serve()
    note = {"conversation": "talk", "content": "The gate code is 4471."}
    server.call("create_conversation", {"id": "talk", **ANA}, owner)
    server.call("set_working_memory", note, owner)
    guess = {"user": "ben", "id": "m", "text": note["content"]}
    server.call("append_messages", {"conversation": "talk", "messages": [guess]}, owner)
    assert server.send("delete_conversation", {"id": "talk"}, anas).status_code == 403
    ending = {"id": "talk", "expires_at": "2001-01-01T00:00:00Z"}
    assert server.send("update_conversation", ending, anas).status_code == 403
    server.call("forget", {"user": "ben", "conversation": "talk", "message": "m"}, bens)
    kept = server.call("get_working_memory", {"conversation": "talk"}, anas)
    assert kept["content"] == note["content"]
