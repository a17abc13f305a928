"""The console's views, in Chromium."""

import json
import re
import shlex

from browser import store
from playwright.sync_api import expect

VIEWS = ["Search", "Conversations", "Profile", "Facts", "Users", "Files", "Background work"]


def test_the_demo_opens_on_its_sample_and_leads_from_a_hit_to_its_history(home, new_tab):
    server = home.use_model().serve("--demo")
    tab = new_tab(server, permissions=["clipboard-read", "clipboard-write"])
    tab.open()
    tab.main.get_by_role("link", name="Where do I live?").click()

    query = {"user": "mei", "query": "Where do I live?", "explain": True}
    recalled = server.call("recall", query)
    hits = tab.main.locator(".hit")
    expect(hits.locator(".said")).to_have_text([hit["text"] for hit in recalled["hits"]])
    best = recalled["hits"][0]
    expect(hits.first.locator(".relevance")).to_contain_text(f"{int(best['relevance'] * 100)}%")
    shares = hits.first.locator(".why li .number").all_inner_texts()
    assert abs(sum(float(it.replace("−", "-")) for it in shares) - best["score"]) < 0.05
    expect(hits.first.locator(".why")).to_contain_text("Has the query's words")
    widths = [bar.bounding_box()["width"] for bar in hits.first.locator("li .bar").all()[:3]]
    assert widths[0] > widths[1] > widths[2]
    tab.press("Copy")
    expect(tab.page.locator("#toasts")).to_have_text("Copied.")
    assert tab.page.evaluate("navigator.clipboard.readText()") == recalled["context"]
    assert tab.main.locator("pre").text_content() == recalled["context"]

    outdated = hits.filter(has_text="left knee")
    expect(outdated).to_contain_text("Out of date")
    outdated.get_by_role("link", name="Open in conversation").click()
    tab.expect_title("running")
    target = tab.main.locator(".target")
    expect(target).to_be_focused()
    target.get_by_role("link", name="I live in Leeds").click()
    expect(target).to_contain_text("Replaced 11 Aug 2025")
    expect(target).to_be_in_viewport()
    target.get_by_role("link", name="We now live in Dundee").click()
    expect(target).to_contain_text("Replaces I live in Leeds")
    target.get_by_role("link", name="Source").click()
    tab.expect_title("moving")
    expect(target).to_contain_text("Saturday = 9 Aug 2025")

    tab.visit("Profile")
    tab.card("allergic to peanuts").get_by_role("link").click()
    expect(target).to_contain_text("allergic to peanuts")
    tab.main.get_by_role("link", name="Changes").click()
    expect(tab.main.get_by_role("article").first).to_contain_text("Replaces")
    expect(tab.card("peanuts")).to_have_count(0)
    tab.visit("Files")
    tab.main.get_by_role("link", name="reminders.log").click()
    expect(tab.main.locator("pre")).to_contain_text("Lian lands")

    tab.page.set_viewport_size({"width": 340, "height": 700})
    for view in VIEWS:
        tab.visit(view)
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 340, view


def test_filters_narrow_a_search_and_survive_a_reload(server, tab):
    store(
        server,
        {"text": "The ferry is at six?", "conversation": "port", "time": "2024-01-10"},
        {"text": "That ferry is full.", "role": "assistant", "time": "2024-02-10"},
        {"text": "Another ferry, then?", "agent": "guide", "time": "2024-03-10"},
    )
    tab.open("search", user="ana", kind="message")
    tab.page.keyboard.type("ferry\n")
    hits = tab.main.locator(".hit .said")
    expect(hits).to_have_count(3)
    for label, value, word in [
        ("Conversation", "port", "six"),
        ("Agent", "guide", "Another"),
        ("From", "2024-03-10", "Another"),
        ("To", "2024-01-10", "six"),
        ("As known on", "2024-02-01", "six"),
    ]:
        tab.press("Filters")
        tab.main.get_by_label(label, exact=True).fill(value)
        tab.press("Apply")
        expect(hits).to_have_text([re.compile(word)])
        tab.main.get_by_role("link", name="Clear").click()
        expect(hits).to_have_count(3)
    tab.press("Filters")
    tab.main.get_by_label("Said by").select_option("Assistant")
    tab.press("Apply")
    expect(hits).to_have_text(["That ferry is full."])
    tab.page.reload()
    expect(hits).to_have_text(["That ferry is full."])
    expect(tab.main.get_by_label("Said by")).to_have_value("assistant")
    tab.main.get_by_label("Deep recall").check()
    with tab.page.expect_response("**/v1/recall") as deep:
        tab.press("Apply")
    assert deep.value.ok and deep.value.request.post_data_json["deep"]
    expect(tab.main.get_by_role("button", name="Filters")).to_contain_text("2")
    tab.main.get_by_role("link", name="Profile").click()
    expect(tab.main).to_contain_text("Nothing matches")

    tab.expected_failures.append("400")
    tab.open("search", user="ana", q="ferry", since="soon")
    expect(tab.main.get_by_role("alert")).to_contain_text("since")
    expect(tab.main.get_by_label("Query")).to_have_value("ferry")


def test_facts_are_filtered_by_state_words_and_day(server, tab):
    old = server.call("add_fact", {"user": "ana", "text": "Rents in Ghent", "time": "2024-01-10"})
    new = {"user": "ana", "text": "Owns a barge", "time": "2024-03-10", "replaces": old["id"]}
    server.call("add_fact", new)
    tab.open("facts", user="ana")
    facts = tab.main.locator("article .said")
    expect(facts).to_have_text(["Owns a barge", "Rents in Ghent"])
    tab.main.get_by_role("link", name="Current").click()
    expect(facts).to_have_text(["Owns a barge"])
    tab.main.get_by_label("As of").fill("2024-02-01")
    tab.press("Filter")
    expect(facts).to_have_text(["Rents in Ghent"])
    expect(tab.card("Ghent").get_by_role("button")).to_have_count(0)
    tab.main.get_by_label("Containing").fill("barge")
    tab.press("Filter")
    expect(tab.main).to_contain_text("No facts match")


def test_an_empty_store_gives_commands_that_fill_it(home, server, tab):
    tab.open("search", user="ana", q="anything")
    expect(tab.main.locator(".shell")).to_contain_text("remanent add --user ana")
    for view, words in [
        ("Conversations", "remanent import --user ana"),
        ("Profile", "remanent add --user ana"),
        ("Facts", "remanent add --user ana"),
        ("Files", "remanent files write"),
        ("Background work", "All caught up"),
    ]:
        tab.visit(view)
        expect(tab.main.locator(".empty")).to_contain_text(words)

    tab.open("facts", user="-ana $HOME; x")
    home.run(*shlex.split(tab.main.locator(".shell code").inner_text())[1:])
    assert [user["id"] for user in server.call("list_users")["items"]] == ["-ana $HOME; x"]


def test_long_lists_come_in_parts_even_from_a_server_with_small_pages(home, new_tab):
    server = home.configure("[limits]\npage_size = 60").serve("--no-facts")
    turns = [{"user": "ana", "id": f"m{n}", "text": f"Turn {n}"} for n in range(150)]
    chats = [{"user": "ana", "conversation": f"c{n}", "text": "Hello"} for n in range(54)]
    users = [{"user": f"user-{n:02}", "text": "Hello"} for n in range(54)]
    server.call("add_messages", {"messages": turns + chats + users})
    tab = new_tab(server)
    tab.expected_failures.append("400")
    for view in ["users", "conversations"]:
        tab.open(view, user="ana")
        expect(tab.main.get_by_role("listitem")).to_have_count(50)
        tab.press("Show more")
        expect(tab.main.get_by_role("listitem")).to_have_count(55)
        expect(tab.main.get_by_role("button", name="Show more")).to_have_count(0)

    tab.open("conversation", user="ana", id="default", message="m70")
    expect(tab.main.locator(".target .said")).to_have_text("Turn 70")
    expect(tab.main.locator(".target")).to_be_in_viewport()
    for label, shown in [("Show earlier", 95), ("Show later", 145), ("Show later", 150)]:
        tab.press(label)
        expect(tab.main.get_by_role("article")).to_have_count(shown)
    assert tab.main.locator(".said").all_inner_texts() == [it["text"] for it in turns]

    tab.open("search", user="ana", q="turn")
    tab.main.get_by_role("link", name="Show more").click()
    expect(tab.main.locator(".hit")).to_have_count(20)


def test_a_user_is_opened_by_id_and_exported(server, tab):
    store(server, "The ferry is at six?")
    store(server, "Hello", user="tom")
    tab.open()
    tab.expect_title("Users")
    with tab.page.expect_download() as download:
        tab.press("Export", tab.main.get_by_role("listitem").filter(has_text="ana"))
    lines = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert [line["text"] for line in lines if "text" in line] == ["The ferry is at six?"]
    tab.main.get_by_label("User id").fill("tom")
    tab.press("Open")
    expect(tab.main).to_contain_text("would recall for tom")


def test_the_theme_follows_the_system_until_it_is_switched(server, new_tab):
    tab = new_tab(server, color_scheme="dark")

    def is_dark():
        colour = tab.page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 128

    tab.open("users")
    assert is_dark()
    tab.press("Switch between light and dark", tab.page)
    tab.open("users")
    assert not is_dark()
    tab.press("Switch between light and dark", tab.page)
    assert is_dark()
    tab.page.emulate_media(color_scheme="light")
    assert not is_dark()


def test_stale_links_and_a_stopped_server_are_explained(server, tab):
    tab.expected_failures += ["404", "ERR_CONNECTION"]
    store(server, "Hello")
    tab.open("conversation", user="ana", id="default", message="gone")
    expect(tab.main).to_contain_text("is no longer here")
    tab.open("conversation", user="ana", id="gone")
    expect(tab.main).to_contain_text("No messages here")
    tab.open("files", file="/gone")
    expect(tab.main.get_by_role("alert")).to_have_text("There is no file at this path.")
    tab.open("constructor")
    tab.expect_title("Search")
    server.process.kill()
    server.process.wait()
    tab.page.get_by_role("link", name="Facts").click()
    expect(tab.main.get_by_role("alert")).to_contain_text("remanent serve")
