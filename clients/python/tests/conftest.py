import os
import re
import subprocess
import threading
import uuid
from dataclasses import dataclass

import pytest

from loam_memory import Client

for name in [name for name in os.environ if name.startswith(("LANGCHAIN_", "LANGSMITH_", "OPENAI_"))]:
    del os.environ[name]
os.environ.update(LANGSMITH_TRACING="false", OPENAI_AGENTS_DISABLE_TRACING="1", no_proxy="127.0.0.1")


@dataclass
class Server:
    """A real `loam serve` on loopback, with a home of its own."""

    env: dict[str, str]
    url: str = ""

    def command(self, *args):
        return {"args": [os.environ["LOAM_BINARY"], *args], "env": self.env, "cwd": self.env["HOME"], "text": True}

    def key(self, *flags):
        """Return a key to a new tenant."""
        out = subprocess.check_output(**self.command("keys", "create", "--tenant", uuid.uuid4().hex, *flags))
        return re.search(r"loam_\S+", out)[0]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    server = Server({"HOME": str(home), "LOAM_HOME": str(home / "loam")})
    serve = server.command("serve", "--addr", "127.0.0.1:0", "--rate", "0")
    with subprocess.Popen(**serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            server.url = next(found[0] for line in process.stdout if (found := re.search(r"http://127\S+", line)))
            # The log must be read, or the server would block on a full pipe.
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield server
        finally:
            process.terminate()
            process.wait()


@pytest.fixture
def login(server):
    """The arguments of a client for Ana, a writer, in an empty tenant."""
    return {"server": server.url, "api_key": server.key("--user", "ana")}


@pytest.fixture
def loam(login):
    with Client(**login) as client:
        yield client


@pytest.fixture
def anyio_backend():
    return "asyncio"
