"""A scripted model's server, and an app that talks to it through the proxy."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openai

KEY = "sk-upstream-5c1f0a77"


def said(text, role="user", **fields):
    return {"role": role, "content": text, **fields}


def completion(*messages, **fields):
    choices = [
        {"index": index, "message": message, "finish_reason": "stop"}
        for index, message in enumerate(messages)
    ]
    return {"id": "c", "object": "chat.completion", "model": "m", "choices": choices, **fields}


def chunk(end=None, index=0, **delta):
    choice = {"index": index, "delta": delta, "finish_reason": end}
    return {"id": "c", "object": "chat.completion.chunk", "model": "m", "choices": [choice]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        self.reply(200, {"object": "list", "data": [{"id": "scripted", "object": "model"}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        script = self.server.script
        step = script.pop(0) if script else f"Reply number {len(self.server.requests)}."
        step = step() if callable(step) else step
        if isinstance(step, str) and request.get("stream"):
            step = [*(chunk(content=letter) for letter in step), chunk("stop"), "[DONE]"]
        if isinstance(step, str):
            step = completion(said(step, "assistant"))
        if isinstance(step, dict):
            step = (200, step)
        self.reply(*step) if isinstance(step, tuple) else self.stream(step)

    def reply(self, status, body, headers=()):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(content)), *dict(headers).items()]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def stream(self, events):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            for event in events:
                data = event if isinstance(event, str) else json.dumps(event)
                self.wfile.write(f"data: {data}\r\n\r\n".encode())
        except OSError:
            self.server.was_left.set()

    def log_message(self, *_):
        pass


class Upstream(ThreadingHTTPServer):
    """Each step of `script` answers a request: a text, a completion, a status with a body, some
    events, or a function that gives one of those."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests, self.headers, self.paths = [], [], [], []
        self.was_left = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def settings(self):
        return settings(f"http://127.0.0.1:{self.server_port}/v1")

    def block(self):
        """What the proxy added to the last request."""
        last = [it for it in self.requests[-1]["messages"] if it["role"] == "user"][-1]["content"]
        text = last if isinstance(last, str) else last[0].get("text", "")
        return text[: text.find("</memory>") + 9] if text.startswith("<memory>") else ""


def settings(url):
    """Returns settings that send only chats to this model. Facts are extracted locally."""
    return f'chat_llm = "it"\n[llms.it]\nmodel = "scripted"\nurl = "{url}"\napi_key = "{KEY}"\n'


class App:
    def __init__(self, server, key=None):
        self.server, self.key = server, key
        self.client = openai.OpenAI(
            base_url=f"{server.url}/v1",
            api_key=key or "unused",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=False),
        )

    def create(self, *messages, **options):
        options = {"model": "m", "user": "ana", **options}
        return self.client.chat.completions.create(messages=list(messages), **options)

    def say(self, history, text, **options):
        """The history, with this turn and its reply."""
        reply = self.create(*history, said(text), **options).choices[0].message
        return [*history, said(text), said(reply.content, "assistant")]

    def stored(self, user="ana"):
        return self.server.call("list_messages", {"user": user, "limit": 1000}, self.key)["items"]

    def threads(self, user="ana"):
        """The texts in each conversation."""
        threads = {}
        for message in self.stored(user):
            threads.setdefault(message["conversation"], []).append(message["text"])
        return list(threads.values())

    def tell(self, *texts, user="ana", **fields):
        messages = [{"user": user, "text": text, **fields} for text in texts]
        self.server.call("add_messages", {"messages": messages, "wait": True}, self.key)


def texts(history):
    return [message["content"] for message in history]
