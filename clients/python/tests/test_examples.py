"""The examples and the tutorial, run as a user runs them."""

import re
import subprocess
import sys

import pytest

from scripted import ANSWER, has_chinese
from support import PROJECT


def run(name, *arguments):
    command = [sys.executable, PROJECT / "examples" / name, *arguments]
    return subprocess.check_output(command, encoding="utf-8")


def test_quickstart(monkeypatch):
    monkeypatch.delenv("REMANENT_MODEL")
    output = run("quickstart.py")
    assert "Femke" in output.split("superseded")[0]
    assert "superseded  We live in Ghent" in output


def test_tutorial(monkeypatch, capsys):
    """Each Python block prints the text block that follows it, or nothing if none does."""
    monkeypatch.delenv("REMANENT_MODEL")
    page = (PROJECT / "../../docs/tutorial.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
    assert sum(bool(shown) for _, shown in blocks) == page.count("```text") > 0

    namespace = {}
    for code, shown in blocks:
        exec(code, namespace)
        assert capsys.readouterr().out == shown, code


def test_ag2_agent():
    assert run("ag2_agent.py").splitlines() == [
        "Noted.",
        "['.initialized', 'SKILL.md', 'artifacts/', 'log/', 'memory/']",
        "Ana takes the ferry.",
    ]


@pytest.mark.parametrize(
    ("language", "fact", "insight", "note"),
    [
        ("en", "I play the oboe in a quartet", "Pastimes", "Is allergic to walnuts"),
        ("cn", "我在乐队里吹双簧管", "爱好", "对核桃过敏"),
    ],
)
def test_memoryscope_chat(models, language, fact, insight, note):
    output = run("memoryscope_chat.py", language)
    chatted, consolidated, reflected, added, deleted, cleared = output.split("[MEMORY ACTIONS]:\n")

    assert chatted == f"{ANSWER}\n" * 2
    assert f"new observation: {fact} (valid)" in consolidated
    actions, _, recalled = reflected.partition("\n[")
    assert f"new insight: {insight}" in actions
    # Chat and retrieve_memory each show the message, and not its fact beside it.
    stop = "." if language == "en" else "。"
    assert (recalled.count(f"] {fact}{stop}\n"), recalled.count(f"] {fact}\n")) == (2, 0)
    assert added.startswith(f"new obs_customized: {note} (valid)")
    assert all(text in added.partition("\n")[2] for text in (fact, insight, note))
    assert deleted == f"delete obs_customized: {note} (valid)\n"
    assert f"delete observation: {fact}" in cleared
    assert all(line.startswith("delete ") for line in cleared.splitlines() if fact in line)

    system, question = models.calls("chat")[-1]["messages"]
    assert fact in system["content"] and question["role"] == "user"
    for step in ("info_filter", "get_observation", "get_reflection_subject", "update_insight"):
        (call, *_) = models.calls(step)
        assert call["model"] == "gpt-4o-mini"
        assert has_chinese(call["messages"][0]["content"]) == (language == "cn")
    assert models.calls("embed")[0]["model"] == "text-embedding-3-small"
