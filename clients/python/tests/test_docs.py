import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from loam_memory import Client

PAGE = Path(__file__).parents[3] / "docs" / "python.md"


class Cook(BaseHTTPRequestHandler):
    """A chat model that knows only what is in its prompt."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        dish = "Tofu" if any("vegan" in message["content"] for message in messages[:-1]) else "Steak"
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": dish}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"object": "chat.completion", "choices": [choice]}).encode())


@pytest.fixture
def model_url():
    with HTTPServer(("127.0.0.1", 0), Cook) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{model.server_port}/v1"
        model.shutdown()


def test_the_first_example_remembers_its_user_across_conversations(server, model_url):
    example = re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    key = server.key("--user", "ana", "--role", "admin")
    env = {"LOAM_SERVER": server.url, "LOAM_API_KEY": key, "OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "none"}
    if sys.pycache_prefix:
        env["PYTHONPYCACHEPREFIX"] = sys.pycache_prefix

    def converse(*lines):
        typed = "\n".join([*lines, "", ""])
        return subprocess.check_output([sys.executable, "-c", example], input=typed, env=env, text=True)

    assert converse("What shall I cook?", "I'm vegan") == "> Steak\n> Steak\n> "
    with Client(server.url, api_key=key) as admin:
        admin.upkeep()  # learning is a background job, so wait for it
    assert converse("What shall I cook?") == "> Tofu\n> "
