"""The console escapes user text, keeps the API key secret, and respects the key's rights."""

import json

import pytest
from browser import store
from playwright.sync_api import expect
from support import ROOT, refused

ASSETS = ROOT / "crates/remanent-server/src/console/assets"
MARKUP = "\"'><img src=x onerror=alert(1)><script>alert(2)</script>&amp;"
ID = f"{MARKUP} #?&=%2F+/../兰"


def test_its_files_need_no_key_and_come_with_a_strict_policy(home):
    home.key()
    server = home.serve()
    for file in ASSETS.rglob("*.*"):
        name = file.relative_to(ASSETS).as_posix()
        reply = server.http.get("/" if name == "index.html" else f"/console/{name}")
        assert reply.text == file.read_text(), name
        policy = dict(
            it.split(" ", 1) for it in reply.headers["content-security-policy"].split("; ")
        )
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    refused(server.http.get("/console/..%2Fmod.rs"), 404, "not_found")


def test_the_browser_refuses_markup_and_the_tests_notice(tab):
    tab.open()
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.page.evaluate("document.body.innerHTML = '<b>text</b>'")
    tab.visit("Files")
    assert any("require-trusted-types-for" in fault for fault in tab.faults)
    tab.faults.clear()


def test_markup_in_every_field_is_shown_as_text_and_any_id_makes_a_link(server, tab):
    text = f"I collect postcards {MARKUP}"
    part = {"type": "image_url", "image_url": {"url": "/planted.png"}}
    server.call("create_conversation", {"id": ID, "user": ID, "title": f"Title {MARKUP}"})
    message = {"text": text, "id": ID, "name": ID, "agent": ID, "metadata": {MARKUP: MARKUP}}
    long = {"text": f"{'And so on. ' * 200}{MARKUP}", "parts": [part], "role": "assistant"}
    store(server, message, long, user=ID, conversation=ID)
    old = server.call("add_fact", {"user": ID, "text": f"Old {MARKUP}", "subject": ID})
    server.call("add_fact", {"user": ID, "text": f"New {MARKUP}", "replaces": old["id"]})
    server.call("settle")
    server.call("write_file", {"space": ID, "path": f"/{ID}", "content": MARKUP})

    def shows(locator, words):
        expect(locator).to_contain_text(words)
        assert tab.page.locator("body script, body img:not(.brand img)").count() == 0

    def asks(label, within, words):
        tab.press(label, within)
        shows(tab.dialog, words)
        tab.press("Cancel", tab.dialog)

    tab.open("users")
    asks("Erase", tab.main, ID)
    tab.main.get_by_role("link", name=ID).click()
    tab.main.get_by_label("Query").fill(text)
    tab.press("Search")
    shows(tab.main.locator("pre"), "onerror")
    hit = tab.main.locator(".hit", has_text="Message").filter(has_text=text)
    shows(hit, f"Agent {ID}")
    hit.get_by_role("link").click()
    tab.expect_title(f"Title {MARKUP}")
    tab.page.reload()
    assert tab.main.locator(".target .said").text_content() == text
    shows(tab.main.locator(".target"), json.dumps(MARKUP))
    tab.press("Show all")
    shows(tab.card("And so on"), long["text"])
    asks("Erase message", tab.main.locator(".target"), text)
    tab.visit("Conversations")
    shows(tab.main, text)
    tab.visit("Profile")
    shows(tab.main, f"New {MARKUP}")
    tab.visit("Facts")
    shows(tab.card("New"), f"Replaces Old {MARKUP}")
    asks("Edit", tab.card("New"), f"New {MARKUP}")
    asks("Erase", tab.card("New"), f"Old {MARKUP}")

    tab.visit("Files")
    for name in ID.split("/"):
        tab.main.get_by_role("listitem").get_by_role("link", name=name, exact=True).click()
    shows(tab.main.locator("pre"), MARKUP)
    tab.page.reload()
    asks("Erase file", tab.main, f"/{ID}")
    assert not any("planted" in url or url.endswith("/x") for url in tab.urls)


def enter(tab, key):
    tab.main.get_by_label("Key", exact=True).fill(key)
    tab.press("Open the console")


def test_a_key_is_asked_for_kept_out_of_addresses_and_forgotten(home, server, tab):
    store(server, "Hello")
    key = home.key()
    tab.expected_failures.append("401")
    tab.open("conversations", user="ana")
    for wrong, cause in [("钥匙", "not a key"), ("rmn_wrong", "unknown or revoked")]:
        enter(tab, wrong)
        expect(tab.main.get_by_role("alert")).to_contain_text(cause)
    enter(tab, key)
    expect(tab.main).to_contain_text("1 conversation")
    tab.page.reload()
    expect(tab.main).to_contain_text("1 conversation")
    assert tab.page.evaluate("localStorage.length") == 0

    tab.press("Forget the key", tab.page)
    tab.main.get_by_label("Remember").check()
    assert tab.page.evaluate("sessionStorage.length") == 0
    enter(tab, key)
    tab.expect_title("Conversations")
    assert tab.page.evaluate("Object.values(localStorage)") == [key]

    [listed] = json.loads(home.run("keys", "list", "--json").stdout)["items"]
    home.run("keys", "revoke", listed["id"])
    tab.page.get_by_role("link", name="Facts").click()
    expect(tab.main.get_by_role("alert")).to_contain_text("no longer accepted")
    assert tab.page.evaluate("localStorage.length") == 0
    assert not any(key in url for url in [*tab.urls, tab.page.url])


def test_a_key_to_read_one_user_sees_theirs_and_is_offered_no_change(home, server, tab):
    for user in ["ana", "tom"]:
        store(server, f"I am {user}.", user=user)
        server.call("add_fact", {"user": user, "text": f"Fact of {user}"})
        server.call("write_file", {"space": f"user:{user}", "path": "/diary", "content": user})
    tab.expected_failures.append("401")
    key = home.key("--user", "ana", "--read-only")
    tab.open()
    enter(tab, key)
    expect(tab.main).to_contain_text("would recall for ana")
    expect(tab.page.get_by_role("banner")).to_contain_text("Read only")
    for view, params, words in [
        ("users", {}, "ana"),
        ("conversation", {"user": "ana", "id": "default"}, "I am ana."),
        ("profile", {"user": "ana"}, "Profile"),
        ("facts", {"user": "ana"}, "Fact of ana"),
        ("files", {"file": "/diary"}, "user:ana"),
        ("work", {}, "Background work"),
        ("facts", {"user": "tom"}, "Not allowed"),
    ]:
        tab.open(view, **params)
        expect(tab.main).to_contain_text(words)
        assert "tom" not in tab.page.locator("body").inner_text()
        offered = set(tab.main.get_by_role("button").all_text_contents())
        assert offered <= {"Copy", "Export", "Filter", "Try again"}, view
