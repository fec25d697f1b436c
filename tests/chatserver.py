"""A stand-in for the chat services, on loopback. While it runs, no connection can go anywhere else."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock
from urllib.parse import urlsplit

import requests


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status in (200, "hang up"):
            self.server.posts.append((self.headers["X-Meant-For"], payload))
        if self.server.status != "hang up":
            self.send_response(self.server.status)
            self.end_headers()
            # Careless on purpose, so that tests see whether the client repeats it.
            self.wfile.write(b"ok" if self.server.status == 200 else self.path.encode())

    def log_message(self, *_):
        pass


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
        HTTPServer(("127.0.0.1", 0), Handler) as server,
        mock.patch.object(requests.Session, "send", send_here),
        mock.patch.object(socket, "getaddrinfo", loopback_only),
    ):
        server.posts, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
