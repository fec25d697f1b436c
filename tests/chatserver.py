"""A stand-in for the chat services, on loopback. While it runs, no connection can go anywhere else."""

import json
import socket
from contextlib import contextmanager
from unittest import mock
from urllib.parse import urlsplit

import requests

from tests.webserver import QuietHandler, web_server


class ChatHandler(QuietHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status in (200, "hang up"):
            self.server.posts.append((self.headers["X-Meant-For"], payload))
        if self.server.status != "hang up":
            # Careless on purpose, so that tests see whether the client repeats it.
            self.answer(self.server.status, b"ok" if self.server.status == 200 else self.path.encode())


@contextmanager
def chat_server():
    """`posts` holds (the URL that was meant, the payload). Tests set `status` to make it misbehave."""
    send, resolve = requests.Session.send, socket.getaddrinfo

    def send_here(session, request, **options):
        request.headers["X-Meant-For"] = request.url
        request.url = f"http://127.0.0.1:{server.server_port}{urlsplit(request.url).path}"
        return send(session, request, **options | {"proxies": {}})

    def loopback_only(host, *arguments, **options):
        assert host == "127.0.0.1"
        return resolve(host, *arguments, **options)

    with (
        web_server(ChatHandler) as server,
        mock.patch.object(requests.Session, "send", send_here),
        mock.patch.object(socket, "getaddrinfo", loopback_only),
    ):
        server.posts, server.status = [], 200
        yield server
