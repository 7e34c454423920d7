"""The released server, and the webhook receivers that it calls."""

import hashlib
import http.client
import http.server
import json
import socket
import string
import subprocess
import threading
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = Path("/srv/andon")
ADDRESS = "127.0.0.1:8080"
RECEIVER = "127.0.0.1:8081"
REFUSING = "127.0.0.1:8082"
ENV = {"HOME": "/srv", "PATH": "/usr/bin:/bin", "TZ": "UTC", "ANDON_HOME": str(HOME)}


def wait(what, holds):
    deadline = time.time() + 20
    while not holds():
        assert time.time() < deadline, "gave up waiting until " + what
        time.sleep(0.05)


def next_second():
    """The API shows whole seconds, so two times must be a second apart for a swap of them to show."""
    time.sleep(1.05)


def configure(backoff=0.01, stale=3600, cron="0 3 1 6 *"):
    template = string.Template((HERE / "config.yaml").read_text())
    (HOME / "config.yaml").write_text(template.substitute(backoff=backoff, stale=stale, cron=cron))


def start():
    command = ["/srv/release", "serve", "--addr", ADDRESS]
    process = subprocess.Popen(command, env=ENV, cwd="/srv", stdout=subprocess.PIPE)
    assert any(b"/login" in line for line in process.stdout), "the server did not start"
    return process


def send(method, path, body, headers):
    connection = http.client.HTTPConnection(ADDRESS)
    connection.request(method, path, body.encode() if isinstance(body, str) else body, headers)
    response = connection.getresponse()
    return response, response.read()


def exchange(request):
    """Sends a request, and returns it together with its answer."""
    headers = {"Authorization": "Bearer " + request["token"], **request.get("headers", {})}
    response, data = send(request["method"], "/api/v1" + request["path"], request.get("body"), headers)
    answer = {**request, "status": response.status}
    if response.status >= 400:
        return answer
    if "json" in response.getheader("Content-Type", ""):
        return {**answer, "json": json.loads(data)}
    if request["path"].startswith("/attachments/"):
        return {**answer, "sha256": hashlib.sha256(data).hexdigest()}
    if request["path"].startswith("/tasks/"):
        # A card's context starts with instructions, which are not stored.
        return {**answer, "excerpt": data[data.index(b"## The card"):].decode()}
    return {**answer, "text": data.decode()}


class Client:
    """Calls the API with one token. A write with remember=True gets a request id, and joins Client.remembered."""

    remembered = []

    def __init__(self, token):
        self.token = token

    def call(self, method, path, body=None, headers=None, remember=False):
        request = {"method": method, "path": path, "token": self.token, "headers": dict(headers or {})}
        if body is not None:
            request["body"] = json.dumps(body) if isinstance(body, dict) else body
        if remember:
            request["headers"]["Andon-Request-Id"] = f"request-{len(self.remembered) + 1}"
            self.remembered.append(request)
        answer = exchange(request)
        assert answer["status"] < 300, answer
        return answer.get("json")

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, remember=False, **body):
        return self.call("POST", path, body, remember=remember)


class Receiver(http.server.BaseHTTPRequestHandler):
    """Answers as the first part of the path says. All that a viewer must not see has the word "confidential"."""

    statuses = {"ok": 200, "broken": 500, "busy": 503, "gone": 410, "audit": 500, "gated": 500, "ready": 200}

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        name = self.path.split("/")[1]
        if name == "gated":
            self.statuses["ready"] = 503
        if name == "garbled":
            self.wfile.write(b"confidential-banner\r\n\r\n")
        elif name == "cut":
            self.wfile.write(b"HTTP/1.1 500 Oops\r\nContent-Length: 99\r\n\r\nconfidential start")
        elif name == "slow":
            time.sleep(1)
        else:
            self.reply(self.statuses[name])

    do_GET = do_POST

    def reply(self, status):
        time.sleep(0.02)
        self.send_response(status)
        if status == 503:
            self.send_header("Retry-After", "3000")
        self.end_headers()
        self.wfile.write(f"confidential reply: status {status}\nsecond line".encode())

    def log_message(self, *_):
        pass


def start_receivers():
    """Returns the socket behind REFUSING, which is bound and never listens."""
    receiver = http.server.ThreadingHTTPServer(("127.0.0.1", 8081), Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    refusing = socket.socket()
    refusing.bind(("127.0.0.1", 8082))
    return refusing
