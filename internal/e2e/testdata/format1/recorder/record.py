"""Records a board with a released binary. ../README.md says how to run it."""

import base64
import fcntl
import hmac
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import urllib.parse
from pathlib import Path

import server
from cards import Cards
from dump import dump
from server import HERE, HOME, Client, exchange, wait
from subscriptions import Subscriptions

OUT = HERE.parent
CENTURY = 3155760000


def prepare(binary):
    assert os.getpid() == 1, "run this in namespaces of its own, as README.md says"
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/srv"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    shutil.copy(binary, "/srv/release")
    os.mkdir("/srv/stand-in")
    shutil.copy(HERE / "claude", "/srv/stand-in")
    os.symlink("/usr/bin/git", "/srv/stand-in/git")
    HOME.mkdir()
    server.configure()


def sign_in(token):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response, _ = server.send("POST", "/login", "token=" + token, form)
    return response.getheader("Set-Cookie").split(";")[0]


def postpone_cookie(cookie, key):
    """Signs a cookie again with a later date, because it expires apart from its stored sign-in."""
    name, encoded = cookie.split("=", 1)
    date, value, _ = base64.urlsafe_b64decode(encoded).split(b"|", 2)
    dated = b"%d|%s" % (int(date) + CENTURY, value)
    signature = hmac.digest(key.encode(), name.encode() + b"|" + dated, "sha256")
    return name + "=" + base64.urlsafe_b64encode(dated + b"|" + signature).decode()


def stop_with_runs_open(process, cards, db):
    """Kills the server while it closes one run, and lets others end while it is down. Returns the ended runs."""
    db.execute("BEGIN IMMEDIATE")
    Path("/srv/locked").touch()
    wait("a run is half closed", lambda: not (cards.half_closed / "tools").exists())
    process.kill()
    process.wait()
    db.execute("ROLLBACK")
    Path("/srv/down").touch()
    ending = db.execute("SELECT id, open_run FROM tasks WHERE title LIKE 'Ends %'")
    ended = {run: HOME / "runs" / f"{card}-{run}" for card, run in ending}
    wait("the runs have ended", lambda: all((folder / "exit.json").exists() for folder in ended.values()))
    return ended


def archive_files():
    """Returns the data folder's files in the txtar format. A name that ends in "%" has no final newline."""
    text = ""
    for path in [HOME / "config.yaml", HOME / "admin.token", *sorted(HOME.glob("runs/**/*"))]:
        if path.is_file():
            content = path.read_text()
            if content and not content.endswith("\n"):
                text += f"-- {path.relative_to(HOME)}% --\n{content}\n"
            else:
                text += f"-- {path.relative_to(HOME)} --\n{content}"
    return text


def read_paths(db):
    def each(query, *patterns):
        return [pattern.format(*row) for row in db.execute(query) for pattern in patterns]

    lists = """tasks?archived=true tasks?status=triage tasks?assignee=coder tasks?tenant=north tasks?search=cafe
        tasks?search=printer tasks?search=invoi tasks?limit=2 runs runs?outcome=crashed
        runs?profile=quota events?stream=system&limit=500 events?stream=orders events?stream=payments
        events?stream=jobs events?stream=imported events?kind=gave_up subscriptions watchdogs attention diagnostics
        stats profiles schedules tokens"""
    return [
        *("/" + path for path in lists.split()),
        *each("SELECT id FROM tasks ORDER BY seq", "/tasks/{}"),
        *each("SELECT id FROM tasks WHERE status IN ('blocked', 'todo', 'review') ORDER BY seq", "/tasks/{}/context"),
        *each("SELECT DISTINCT task_id FROM attachments", "/tasks/{}/attachments", "/tasks/{}/runs"),
        *each("SELECT id FROM attachments ORDER BY id", "/attachments/{}"),
        *each("SELECT id FROM runs ORDER BY id", "/runs/{}/log"),
        *each("SELECT id FROM runs WHERE changes != 'null'", "/runs/{}", "/runs/{}/diff", "/runs/{}/context"),
        *each("SELECT cause FROM incidents WHERE trial_card != ''", "/runs?cause={}"),
        *each("SELECT name FROM subscriptions ORDER BY id",
              "/subscriptions/{}", "/subscriptions/{}/attempts", "/subscriptions/{}/dead-letters"),
    ]


def read(token, path):
    return exchange({"method": "GET", "path": path, "token": token})


def write_answers(name, answers):
    lines = (json.dumps(answer, ensure_ascii=False, separators=(",", ":")) + "\n" for answer in answers)
    (OUT / name).write_text("".join(lines))


def main():
    prepare(sys.argv[1])
    refusing = server.start_receivers()
    process = server.start()
    admin = Client((HOME / "admin.token").read_text().strip())
    roles = {"ops": "operator", "viewer": "viewer", "emitter": "emitter", "revoked": "viewer"}
    tokens = {name: admin.post("/tokens", name=name, role=role)["token"] for name, role in roles.items()}
    admin.call("DELETE", "/tokens/revoked", remember=True)
    ops = Client(tokens["ops"])
    cookies = {name: sign_in(tokens[name]) for name in ("ops", "viewer")}

    cards = Cards(ops)
    subscriptions = Subscriptions(ops, Client(tokens["emitter"]))
    for step in (
        cards.import_board, cards.schedule, cards.ordinary, cards.failures, cards.agents, subscriptions.watchdogs,
        subscriptions.active, subscriptions.errors, subscriptions.waiting, cards.open_runs,
    ):
        print(step.__name__, flush=True)
        step()
    link = urllib.parse.parse_qs(urllib.parse.urlparse(ops.post("/sign-in-links")["url"]).query)["link"][0]
    db = sqlite3.connect(HOME / "andon.db", isolation_level=None)
    ended = stop_with_runs_open(process, cards, db)

    (OUT / "andon.sql").write_text(dump(db))
    (OUT / "files.txtar").write_text(archive_files())
    (key,) = db.execute("SELECT value FROM settings WHERE name = 'cookie_key'").fetchone()
    cookies = {name: postpone_cookie(cookie, key) for name, cookie in cookies.items()}
    board = dict(cards=cards.ids, tokens=tokens, cookies=cookies, link=link, signing_secrets=subscriptions.secrets)
    (OUT / "board.json").write_text(json.dumps(board, ensure_ascii=False, indent=2) + "\n")

    # The release now opens the board just as the test does: with old files, and with every open run's lock held.
    db.executescript((OUT / "postpone.sql").read_text())
    for path in HOME.glob("runs/*/*"):
        os.utime(path, (1, 1))
    locks = [open(folder / "lock") for folder in ended.values()]
    for lock in locks:
        fcntl.flock(lock, fcntl.LOCK_EX)
    process = server.start()
    wait("the dispatcher has run", lambda: ops.get("/diagnostics")["dispatcher"]["last_pass_at"])

    answers = [read(tokens["ops"], path) for path in read_paths(db)]
    write_answers("operator.jsonl", answers)
    seen = [read(tokens["viewer"], answer["path"]) for answer in answers]
    write_answers("viewer.jsonl", [v for v, o in zip(seen, answers) if {**v, "token": o["token"]} != o])
    write_answers("repeats.jsonl", map(exchange, Client.remembered))

    for lock in locks:
        lock.close()
    wait("the runs have closed", lambda: all(ops.get(f"/runs/{run}")["outcome"] for run in ended))
    paths = [f"/runs/{run}{part}" for run in ended for part in ("", "/log")]
    write_answers("closed.jsonl", [read(tokens["ops"], path) for path in [*paths, "/stats"]])

    ops.post("/dispatcher/resume")
    waiting = ["Backs off", "Holds its profile", "Halts its profile", "Waits for the budget"]
    write_answers("resumed.jsonl", [read(tokens["ops"], "/tasks/" + cards.ids[title]) for title in waiting])
    refusing.close()


main()
