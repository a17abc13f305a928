"""Every change that the console can make, checked against what is stored."""

import json
import re

import pytest
from browser import store
from playwright.sync_api import expect

ANA = {"user": "ana"}
GHENT, PORTO = "I live in Ghent.", "I live in Porto."


def facts(server):
    """Maps each fact's text to the cause of its supersession, if any."""
    found = server.call("list_facts", {"status": "all", **ANA})["items"]
    return {fact["text"]: fact.get("cause") for fact in found}


def said(server, user="ana"):
    return [it["text"] for it in server.call("list_messages", {"user": user})["items"]]


def files(server, space="default"):
    paths = server.call("list_file_versions", {"space": space})["versions"]
    return {it: server.call("read_file", {"space": space, "path": it})["content"] for it in paths}


@pytest.fixture
def moved(home):
    server = home.use_model().serve()
    store(server, GHENT, conversation="winter", time="2024-01-10")
    store(server, PORTO, "I play the cello.", conversation="spring", time="2024-03-10")
    assert facts(server) == {GHENT: "changed", PORTO: None, "I play the cello.": None}
    return server


def test_a_fact_is_added_corrected_replaced_and_each_undone(server, tab):
    tab.open("facts", **ANA)
    tab.press("Add a fact")
    tab.dialog.get_by_label("Text", exact=True).fill("Keeps bees")
    tab.dialog.get_by_label("About").fill("Femke")
    tab.dialog.get_by_label("Expires after").fill("2999-01-31")
    tab.confirm("Add fact", "Fact stored")
    [fact] = server.call("list_facts", ANA)["items"]
    assert (fact["subject"], fact["expires_at"][:10]) == ("Femke", "2999-01-31")

    tab.press("Edit", tab.card("Keeps bees"))
    tab.dialog.get_by_label("Text").fill("Keeps hens")
    tab.confirm("Save", "Saved")
    assert facts(server) == {"Keeps bees": "edited", "Keeps hens": None}
    assert server.call("list_facts", ANA)["items"][0]["expires_at"] == fact["expires_at"]
    tab.press("Undo", tab.card("Keeps hens"))
    wording = tab.card("Keeps bees").locator(".relation", has_text="Keeps hens")
    tab.press("Erase wording", wording)
    tab.confirm("Erase wording", "Erased")
    assert "Keeps hens" not in facts(server)

    tab.press("Edit", tab.card("Keeps bees"))
    tab.dialog.get_by_label("Text").fill("Sold the hives")
    tab.dialog.get_by_label("It has changed").check()
    tab.dialog.get_by_label("Expires after").fill("")
    tab.confirm("Save", "Saved")
    [new] = server.call("list_facts", ANA)["items"]
    assert (new["text"], new["subject"], new.get("expires_at")) == ("Sold the hives", "Femke", None)
    tab.press("Restore", tab.card("Keeps bees"))
    expect(tab.main).to_contain_text("2 current facts")
    assert len(server.call("list_facts", ANA)["items"]) == 2


def test_a_refused_change_keeps_what_was_typed(home, new_tab):
    server = home.configure("[limits]\nmessage_bytes = 200").serve()
    tab = new_tab(server)
    tab.expected_failures.append("400")
    tab.open("facts", **ANA)
    tab.press("Add a fact")
    tab.dialog.get_by_label("Text", exact=True).fill("long " * 100)
    tab.press("Add fact", tab.dialog)
    expect(tab.dialog.get_by_role("alert")).to_contain_text("message_bytes")
    expect(tab.dialog.get_by_label("Text", exact=True)).to_have_value("long " * 100)
    assert facts(server) == {}


def test_erasing_a_fact_does_what_its_confirmation_says(moved, new_tab):
    tab = new_tab(moved)
    tab.open("facts", **ANA)
    tab.press("Erase", tab.card(PORTO))
    expect(tab.dialog.get_by_role("button", name="Cancel")).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.dialog).to_have_count(0)
    assert PORTO in facts(moved)

    tab.press("Erase", tab.card(PORTO))
    expect(tab.dialog).to_contain_text("Its words in 1 source message")
    expect(tab.dialog).to_contain_text(f"1 replaced fact will be current again{GHENT}")
    tab.confirm("Erase fact", "Erased 1 fact")
    assert facts(moved) == {GHENT: None, "I play the cello.": None}
    assert "[…]" in said(moved)[1] and "Porto" not in moved.send("export_memory").text
    tab.visit("Profile")
    tab.press("Update now")
    expect(tab.card(GHENT)).to_be_visible()


def test_so_does_erasing_a_message_a_conversation_or_a_user(moved, new_tab):
    store(moved, "I play the cello.", "Thanks!", conversation="summer", time="2024-07-10")
    store(moved, "Hello", user="tom")
    moved.call("write_file", {"space": "user:ana", "path": "/diary", "content": "Dear"})
    tab = new_tab(moved)
    tab.open("conversation", id="summer", **ANA)
    tab.press("Erase message", tab.card("cello"))
    expect(tab.dialog).to_contain_text("1 fact with other support will stay")
    tab.confirm("Erase message", "Erased 1 message.")
    assert said(moved) == [GHENT, PORTO, "I play the cello.", "Thanks!"]

    tab.open("conversation", id="spring", **ANA)
    tab.press("Erase conversation")
    for line in ["2 messages", "2 facts with no other source", f"current again{GHENT}"]:
        expect(tab.dialog).to_contain_text(line)
    tab.confirm("Erase conversation", "Erased 2 messages and 2 facts.")
    tab.expect_title("Conversations")
    assert (said(moved), facts(moved)) == ([GHENT, "Thanks!"], {GHENT: None})

    tab.visit("Users")
    tab.press("Erase", tab.main.get_by_role("listitem").filter(has_text="ana"))
    for line in ["2 messages", "1 fact, and the profile", "1 file in their own space/diary"]:
        expect(tab.dialog).to_contain_text(line)
    tab.press("Erase user", tab.dialog)
    tab.dialog.get_by_label("I understand").check()
    assert said(moved)
    tab.confirm("Erase user", "Erased 2 messages and 1 fact.")
    expect(tab.page.locator("body")).not_to_contain_text(re.compile(r"\bana\b"))
    assert (said(moved), files(moved, "user:ana"), said(moved, "tom")) == ([], {}, ["Hello"])


def test_files_are_created_edited_moved_and_erased(server, tab):
    tab.expected_failures.append("409")
    server.call("write_file", {"path": "/keep", "content": "\ufeffone\r\ntwo\r\n"})
    tab.open("files", file="/keep")
    tab.press("Edit file")
    tab.page.keyboard.press("Control+End")
    tab.page.keyboard.type("three\n")
    tab.confirm("Save", "Saved")
    assert files(server) == {"/keep": "\ufeffone\r\ntwo\r\nthree\r\n"}

    tab.press("Edit file")
    server.call("write_file", {"path": "/keep", "content": "An agent's"})
    tab.press("Save", tab.dialog)
    expect(tab.dialog.get_by_role("alert")).to_contain_text("has changed since you opened it")
    tab.press("Cancel", tab.dialog)
    tab.press("New file")
    tab.dialog.get_by_label("Path").fill("/keep")
    tab.dialog.get_by_label("Content").fill("Book the ferry.")
    tab.press("Create file", tab.dialog)
    expect(tab.dialog.get_by_role("alert")).to_contain_text("already")
    tab.dialog.get_by_label("Path").fill("plans/trip")
    tab.confirm("Create file", "File created")
    expect(tab.main.locator("pre")).to_have_text("Book the ferry.")

    for what, path, shown in [("file", "/plans/ferry", "ferry"), ("folder", "/done", "done")]:
        tab.press(f"Move {what}")
        tab.dialog.get_by_label("Path").fill(path)
        tab.confirm("Move", "Moved 1 file")
        expect(tab.main.get_by_role("link", name=shown)).to_be_visible()
    assert files(server) == {"/keep": "An agent's", "/done/ferry": "Book the ferry."}
    tab.press("Erase folder")
    expect(tab.dialog).to_contain_text("1 file/done/ferry")
    tab.confirm("Erase folder", "Erased 1 file")
    tab.main.get_by_role("link", name="keep").click()
    tab.press("Erase file")
    tab.confirm("Erase file", "Erased 1 file")
    expect(tab.main).to_contain_text("No files yet")
    assert files(server) == {}

    server.call("write_file", {"space": "logs", "path": "/big", "content": "字" * 100_000})
    tab.open("files")
    tab.main.get_by_label("Space").select_option("logs")
    tab.main.get_by_role("link", name="big").click()
    expect(tab.main).to_contain_text("Only its first 256.0 KiB")
    assert set(tab.main.locator("pre").text_content()) == {"字"}
    expect(tab.main.get_by_role("button", name="Edit file")).to_have_count(0)
    tab.press("Erase space")
    tab.dialog.get_by_label("I understand").check()
    tab.confirm("Erase space", "Erased the space")
    assert "logs" not in server.call("list_spaces")["items"]


def test_a_profile_that_an_llm_wrote_is_edited_and_erased(server, tab):
    written = {"id": "8" + "0" * 31, "kind": "insight", "subject": "ana", "attribute": "Home"}
    times = {"valid_from": "2024-01-10", "recorded_at": "2024-01-10", "arrival": 0}
    line = {"remanent_fact": {"text": "Home: Ghent", **written, **times, **ANA}}
    server.call("import_memory", content=json.dumps(line))
    tab.open("profile", **ANA)
    tab.press("Edit", tab.card("Ghent"))
    tab.dialog.get_by_label("Text").fill("Home: Bruges")
    tab.confirm("Save", "Saved")
    assert [it["text"] for it in server.call("get_profile", ANA)["items"]] == ["Home: Bruges"]
    tab.press("Erase", tab.card("Bruges"))
    tab.confirm("Erase entry", "Erased")
    expect(tab.main).to_contain_text("Nothing is known yet")
    assert server.call("get_profile", ANA)["items"] == []


def test_failed_work_appears_by_itself_with_its_cause_and_is_retried(home, upstream, new_tab):
    upstream.script = [(400, {})] * 1000
    url = f"http://127.0.0.1:{upstream.server_port}/v1"
    server = home.serve("--llm", "scripted", "--llm-url", url)
    tab = new_tab(server)
    tab.open("work")
    store(server, {"text": GHENT, "id": "m1"})
    expect(tab.main.locator(".job")).to_contain_text("answered 400")
    expect(tab.main.locator(".figure b")).to_have_text(["0", "1"])
    tab.press("Retry")
    expect(tab.page.locator("#toasts")).to_contain_text("answered 400")
    tab.press("Dismiss", tab.page)
    upstream.script = ['{"facts": []}'] * 1000
    tab.press("Run all now")
    expect(tab.page.locator("#toasts")).to_have_text("The work is done.")
    expect(tab.main).to_contain_text("All caught up")
    assert server.call("list_unfinished")["items"] == []


def test_pending_work_leads_to_its_message(home, new_tab):
    server = home.serve("--no-facts")
    store(server, {"text": GHENT, "id": "m1"})
    tab = new_tab(server)
    tab.open("work")
    expect(tab.main.locator(".figure b")).to_have_text(["1", "0"])
    tab.press("Run now")
    expect(tab.page.locator("#toasts")).not_to_be_empty()
    expect(tab.page.locator("#toasts")).not_to_contain_text("done")
    tab.main.get_by_text("1 message").click()
    tab.main.get_by_role("link", name="m1").click()
    expect(tab.main.locator(".target")).to_contain_text(GHENT)
