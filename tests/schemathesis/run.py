"""Runs Schemathesis against a server of its own: `run.py BINARY [OPTION...]`."""

import os
import subprocess
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import schemathesis
from schemathesis.cli import schemathesis as command
from steering import Steering
from world import World

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,"
    "response_schema_conformance,code_conformance"
)
# No sign-in provider is set up, so these are always refused.
NEVER_SUCCEEDS = {"sign_in_with_identity", "link_identity", "unlink_identity"}
# No setting of the caller's may lead to their database.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME", "PREFERENCE_POSTGRES_BIN")}


class Receiver(BaseHTTPRequestHandler):
    """The local receiver that every webhook and push subscription points to."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@contextmanager
def serving(binary: Path, folder: str) -> Iterator[tuple[str, str]]:
    """Starts a sandbox, which has every route and sends no mail. Yields its URL and its service key."""
    arguments = ["--log-level=warn", "sandbox", "--listen=127.0.0.1:0"]
    with subprocess.Popen([binary, *arguments], env=ENVIRONMENT | {"TMPDIR": folder}, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            words: list[str] = []
            while "key:" not in words:
                line = server.stdout.readline()
                assert line, "the sandbox did not start"
                words += line.decode().split()
            yield next(word for word in words if word.startswith("http://")), words[words.index("key:") + 1]
        finally:
            server.terminate()


def before_load_schema(context: Any, document: Any) -> None:
    """OpenAPI 3.1 can describe a stream only as a string, but Schemathesis validates each event against it."""

    def data(schema: Any) -> Any:
        return {"type": "string", "contentMediaType": "application/json", "contentSchema": schema}

    def named(name: str) -> Any:
        return {"$ref": f"#/components/schemas/{name}"}

    deleted = {"type": "object", "required": ["id"], "maxProperties": 1}
    for path, schema in (
        ("/v1/matches/{id}/stream", named("Event")),
        ("/v1/me/stream", {"oneOf": [named("Match"), named("Message"), deleted]}),
    ):
        content = document["paths"][path]["get"]["responses"]["200"]["content"]["text/event-stream"]
        content["schema"] = {"type": "object", "required": ["id"], "properties": {"data": data(schema)}}


def code_conformance(context: Any, response: Any, case: Any) -> None:
    """Checks that an error's `code` is one that the document lists for this operation."""
    documented = case.operation.definition.raw["responses"].get(str(response.status_code))
    if documented and response.status_code >= 400 and case.method.upper() == case.operation.method.upper():
        code = response.json()["code"]
        assert f"`{code}`" in documented["description"], f"an undocumented code: {code}"


def test(world: World, options: list[str]) -> bool:
    statuses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    steering = Steering(world)

    def before_call(context: Any, case: Any, kwargs: dict[str, Any]) -> None:
        steering.prepare(case, kwargs)

    def after_call(context: Any, case: Any, response: Any) -> None:
        operation = case.operation.definition.raw["operationId"]
        statuses[operation][response.status_code] += 1
        steering.learn(operation, response)

    for hook in (before_load_schema, before_call, after_call):
        schemathesis.hook(hook)
    schemathesis.check(code_conformance)
    settings = Path(__file__).with_name("settings.toml")
    try:
        command([f"--config-file={settings}", "run", f"{world.url}/openapi.json", f"--checks={CHECKS}", *options])
    except SystemExit as end:
        if end.code:
            return False

    total = sum(statuses.values(), Counter[int]())
    print(f"{total.total()} requests to {len(statuses)} operations, by status: {dict(sorted(total.items()))}")
    unreached = {name for name, seen in statuses.items() if min(seen) >= 300} - NEVER_SUCCEEDS
    if unreached:
        print(f"No request succeeded, so their answers were not checked: {sorted(unreached)}")
    return not unreached


def main() -> int:
    binary = Path(sys.argv[1]).resolve()
    os.environ["no_proxy"] = "*"
    receiver = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    # In /tmp, which Postgres can reach even when it runs as another user.
    with tempfile.TemporaryDirectory(dir="/tmp") as data, tempfile.TemporaryDirectory() as caches:
        os.chdir(caches)
        os.chmod(data, 0o711)

        def promote(name: str) -> None:
            (folder,) = Path(data).glob("preference-sandbox-*")
            subprocess.run([binary, "account", "promote", name, f"--data-dir={folder}"], env=ENVIRONMENT, check=True)

        with serving(binary, data) as (url, key):
            return not test(World(url, key, f"http://127.0.0.1:{receiver.server_port}", promote), sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
