"""A real HTTP server on loopback, whose replies a test chooses."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit


@contextmanager
def stand_in(answer):
    """`answer(request)` gives a body, or (status, body), or (status, body, headers).

    A body is JSON, bytes, or an iterator of bytes. The server has a `url` and its `requests`.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            place, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
            request = SimpleNamespace(
                path=place.path,
                query=dict(parse_qsl(place.query)),
                headers=self.headers,
                body=json.loads(self.rfile.read(size) or "null"),
            )
            requests.append(request)
            reply = answer(request)
            status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
            with suppress(OSError):
                self.send_response(status)
                for name, value in dict(*headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                if not hasattr(body, "__next__"):
                    body = [body if isinstance(body, bytes) else json.dumps(body).encode()]
                self.wfile.writelines(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        server.shutdown()


def dead_address():
    """Where a server of ours has just stopped listening."""
    with stand_in(None) as server:
        return server.url
