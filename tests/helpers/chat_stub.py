"""An OpenAI-compatible server on loopback, which reads the board and lets an agent guess."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from wordguess.agents import State, load
from wordguess.envs import load_puzzle

STYLES = [
    "[{}]",
    "**{}**",
    "<guess>{}</guess>",
    "\\boxed{{{}}}",
    "Guess: {}",
    "<think>Maybe [crane]? No.</think>\n{}",
    "Not [crane], so [{}], as the first letter [c] is known",
]


def completion(text, finish="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 3}}


class Stub(ThreadingHTTPServer):
    """`mishap` is given each request's number, and may return a status and body to send instead."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.keys = [], []
        self.mishap = lambda number: None
        self.only_model = None
        """If set, the server answers under this name whichever is asked for, as llama.cpp does."""
        self.closing, self.lock = threading.Event(), threading.Lock()
        self.play(load(), load_puzzle())
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def play(self, agent, puzzle):
        self.agent, self.puzzle = agent, puzzle

    def hang(self):
        self.closing.wait()
        return 500, {}

    def answer(self, request, key):
        with self.lock:
            self.requests.append(request)
            self.keys.append(key)
            number = len(self.requests)
        if instead := self.mishap(number):
            return instead
        text = "\n".join(m["content"] for m in request["messages"] if m["role"] == "user")
        state = State.start(text.partition("First letter: ")[2][:1], self.puzzle)
        for guess, marks in re.findall(r"Guess \d: (\w+), marks: (.*)", text):
            state = state.after(guess, marks.replace(" ", ""))
        with self.lock:
            status, body = completion(STYLES[number % len(STYLES)].format(self.agent.guess(state)))
        return status, body | {"model": self.only_model or request["model"]}

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = self.server.answer(request, self.headers["Authorization"])
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", len(content))
            self.send_header("Retry-After-Ms", 1)
            self.send_header("Location", f"{self.server.url}/elsewhere")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *args):
        pass
