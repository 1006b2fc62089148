"""A server on loopback that speaks the wire formats of Anthropic, OpenAI, Google and Bedrock, from a script.

    with ModelServer(Fail(429, retry_after=1), {"total": "12"}) as server:
        tieout.extract(path, model=server.models("anthropic:any"))

Each request takes the script's next step, and the last step repeats. A step is a `Say`, a `Fail`, a dict or text to
say, or a function from the `Asked` to one of those.
"""

import json
import re
import threading
import time
from base64 import b64decode
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import tieout

PROVIDERS = ["anthropic", "openai", "xai", "ollama", "llama.cpp"]


@dataclass(frozen=True)
class Say:
    content: dict | str
    delay: float = 0
    stop: str = "done"  # or "cut", "refused", or Anthropic's "paused"
    links: tuple[str, ...] = ()  # what a web search found
    tokens: tuple[int, int] = (100, 20)

    @property
    def text(self):
        return self.content if isinstance(self.content, str) else json.dumps(self.content)


@dataclass(frozen=True)
class Fail:
    status: int = 503  # 0 drops the connection
    retry_after: int | str | None = None
    message: str = "Try again later"
    delay: float = 0


@dataclass(frozen=True)
class Asked:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def model(self):
        return self.body.get("model") or self.path.partition(":")[0].removesuffix("/converse").rpartition("/")[2]

    @property
    def system(self):
        return _text(
            self.body.get("system") or self.body.get("systemInstruction") or self._turns("system", "developer")
        )

    @property
    def user(self):
        return _text(self._turns("user"))

    @property
    def images(self):
        """The pictures that it was sent as OpenAI takes them."""
        parts = [part for turn in self._turns("user") if isinstance(turn, list) for part in turn]
        return [b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts if "image_url" in part]

    @property
    def output(self):
        """The name of the record that is asked for."""
        return json.loads(self.system.splitlines()[-1])["title"]

    @property
    def searches(self):
        return any(tool["type"].startswith("web_search") for tool in self.body.get("tools", []))

    def _turns(self, *roles):
        turns = self.body.get("messages") or self.body.get("contents") or self.body["input"]
        return [turn.get("content") or turn["parts"] for turn in turns if turn["role"] in roles]


def _text(content):
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    return _text(content.get("text") or content.get("parts", "")) if isinstance(content, dict) else content


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.most_at_once = list(script), [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._lock, self._at_once, self._closing = threading.Lock(), 0, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def models(self, *names, **settings):
        """Models that all live on this server, with the cache off."""
        names = names or ("openai:any",)
        urls = {name.split("=")[-1].split(":")[0]: self.url for name in names}
        return tieout.Models(*names, **{"url": urls, "cache": False} | settings)

    def flags(self, name="openai:any"):
        return ["--model", name, "--model-url", self.url, "--no-model-cache"]

    def answer(self, asked):
        with self._lock:
            self.requests.append(asked)
            step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        step = step(asked) if callable(step) else step
        step = step if isinstance(step, Say | Fail) else Say(step)
        self._closing.wait(step.delay)
        with self._lock:
            self._at_once -= 1
        return step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        asked = Asked(self.path.partition("?")[0], headers, body, time.monotonic())
        wire = next((wire for end, wire in _WIRES.items() if asked.path.endswith(end)), None)
        step = self.server.answer(asked) if wire else Fail(404, message="No such path")
        if isinstance(step, Say):
            self._send(200, wire(step, asked))
        elif step.status:
            error = {"type": "error", "error": {"type": "api_error", "message": step.message}}
            self._send(step.status, error, step.retry_after)

    def _send(self, status, body, retry_after=None):
        data = json.dumps(body).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            if retry_after is not None:
                self.send_header("Retry-After", str(retry_after))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # the client gave up waiting

    def log_message(self, *_):
        pass


def _messages(say, asked):
    content = [{"type": "text", "text": say.text}]
    if asked.searches:
        found = [
            {"type": "web_search_result", "url": url, "title": "A page", "encrypted_content": "x"} for url in say.links
        ]
        content[:0] = [
            {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "q"}},
            {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": found},
        ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": asked.model,
        "content": content,
        "stop_reason": {"done": "end_turn", "cut": "max_tokens", "refused": "refusal", "paused": "pause_turn"}[
            say.stop
        ],
        "usage": {"input_tokens": say.tokens[0], "output_tokens": say.tokens[1]},
    }


def _chat(say, asked):
    said = {"content": None, "refusal": say.text} if say.stop == "refused" else {"content": say.text}
    finish = "length" if say.stop == "cut" else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": asked.model,
        "provider": "Any",  # OpenRouter says who served it
        "choices": [{"index": 0, "message": {"role": "assistant", **said}, "finish_reason": finish}],
        "usage": {"prompt_tokens": say.tokens[0], "completion_tokens": say.tokens[1], "total_tokens": sum(say.tokens)},
    }


def _responses(say, asked):
    links = say.links if asked.searches else ()
    cited = [{"type": "url_citation", "url": url, "title": "A page", "start_index": 0, "end_index": 1} for url in links]
    said = {"type": "output_text", "text": say.text, "annotations": cited}
    content = {"type": "refusal", "refusal": say.text} if say.stop == "refused" else said
    search = {
        "type": "web_search_call",
        "id": "ws_1",
        "status": "completed",
        "action": {"type": "search", "query": "q"},
    }
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [content]}
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": asked.model,
        "status": "incomplete" if say.stop == "cut" else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if say.stop == "cut" else None,
        "output": [search, message] if asked.searches else [message],
        "usage": {"input_tokens": say.tokens[0], "output_tokens": say.tokens[1], "total_tokens": sum(say.tokens)},
    }


def _gemini(say, asked):
    return {
        "candidates": [{"content": {"role": "model", "parts": [{"text": say.text}]}, "finishReason": "STOP"}],
        "modelVersion": asked.model,
        "usageMetadata": {"promptTokenCount": say.tokens[0], "candidatesTokenCount": say.tokens[1]},
    }


def _converse(say, _):
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": say.text}]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": say.tokens[0], "outputTokens": say.tokens[1], "totalTokens": sum(say.tokens)},
    }


_WIRES = {
    "/v1/messages": _messages,
    "/chat/completions": _chat,
    "/v1/responses": _responses,
    ":generateContent": _gemini,
    "/converse": _converse,
}


def cite(field, printed, label="", page=None, item=0, answer=None):
    return {"field": field, "item": item, "page": page, "label": label, "value": printed, "answer": answer}


def citing(*citations):
    """What a model says to `extract`."""
    return {"citations": list(citations)}


def proposing(program, *look_for):
    """What a model says to `ask`. "[Wages 2024]" stands for the id of the first such figure that it was shown."""

    def say(asked):
        def id_of(wanted):
            lines = (line for line in asked.user.splitlines() if wanted[1] in line)
            return next(found[1] for line in lines if (found := re.search(rf"(f\d+)[^;:=]* for {wanted[2]}", line)))

        written = program and re.sub(r"\[(.+?) (\d{4})\]", id_of, program)
        return {"thought": "", "program": written, "look_for": list(look_for)}

    return say
