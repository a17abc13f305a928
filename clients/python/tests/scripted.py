"""A mock OpenAI-compatible model server with deterministic answers."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ANSWER = "Noted, thank you."


def has_chinese(text):
    return re.search("[\u4e00-\u9fff]", text) is not None


def vector(text):
    """A hashed bag of words and Chinese characters."""
    values = [0.01] * 256
    for word in re.findall("[a-z]{4,}|[\u4e00-\u9fff]", text.lower()):
        values[zlib.crc32(word.encode()) % 256] += 1
    return values


def reply(step, text):
    """Keeps each statement as a fact, and gathers them all under one heading."""
    if step == "chat":
        return ANSWER
    given, items = json.loads(text), []
    said = [(it["n"], it["text"]) for it in given.get("messages", [])]
    if step == "info_filter":
        items = [{"n": n, "score": 0 if text.endswith(("?", "？")) else 3} for n, text in said]
    elif step.startswith("get_observation"):
        items = [{"n": n, "quote": text, "fact": text.rstrip(".。")} for n, text in said]
    elif step == "get_reflection_subject":
        items = [{"heading": "爱好" if has_chinese("".join(given["facts"])) else "Pastimes"}]
    elif step == "update_insight":
        items = [{"n": it["n"], "value": "; ".join(it["facts"])} for it in given["entries"]]
    return json.dumps(items, ensure_ascii=False)


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        # Clear it to hold up the answers of the LLM.
        self.is_answering = threading.Event()
        self.is_answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.is_answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Ignores clients that disconnect before the response."""

    def calls(self, step):
        return [body for own, body in self.requests if own == step]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path.endswith("/embeddings"):
            self.server.requests.append(("embed", body))
            data = [{"index": n, "embedding": vector(it)} for n, it in enumerate(body["input"])]
            return self.send("application/json", json.dumps({"data": data}))
        step = body.get("response_format", {}).get("json_schema", {}).get("name", "chat")
        self.server.requests.append((step, body))
        self.server.is_answering.wait()
        text = reply(step, body["messages"][-1]["content"])
        if not body["stream"]:
            choice = {"message": {"content": text}, "finish_reason": "stop"}
            usage = {"prompt_tokens": 11, "completion_tokens": 5}
            return self.send("application/json", json.dumps({"choices": [choice], "usage": usage}))
        pieces = [{"choices": [{"delta": {"content": it}}]} for it in re.findall(r"\S+ ?", text)]
        events = [*map(json.dumps, pieces), "[DONE]"]
        self.send("text/event-stream", "".join(f"data: {event}\n\n" for event in events))

    def send(self, kind, text):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
