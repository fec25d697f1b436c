"""Serves the mock model on loopback."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from lab.mock import messages, responses
from lab.mock.model import Json, Model

# By path. A list is sent as a stream of events.
_APIS: dict[str, Callable[[Model, Json, Mapping[str, str]], Json | list[Json]]] = {
    "/v1/messages": messages.answer,
    "/v1/messages/count_tokens": messages.count_tokens,
    "/v1/responses": responses.answer,
}


@contextmanager
def serving(model: Model) -> Iterator[str]:
    """Gives the server's address."""
    one_at_a_time = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if not (api := _APIS.get(self.path.partition("?")[0])):
                return self.send_error(404)
            with one_at_a_time:
                answer = api(model, json.loads(body), {name.lower(): value for name, value in self.headers.items()})
            self.send_response(200)
            self.send_header("request-id", f"req_{secrets.token_hex(12)}")
            self.send_header("content-type", "text/event-stream" if isinstance(answer, list) else "application/json")
            self.end_headers()
            self.wfile.write((_as_events(answer) if isinstance(answer, list) else json.dumps(answer)).encode())

        def do_GET(self) -> None:
            self.send_error(404)

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _as_events(events: list[Json]) -> str:
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
