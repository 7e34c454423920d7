"""Fills the board with cards, runs and profile states."""

import json
import sqlite3
import subprocess
import time
from pathlib import Path

from server import ENV, HERE, HOME, Client, configure, next_second, wait

NO_TABLE = "echo 'error: no such table: invoices'; exit 3"
UNTIL_DOWN = "echo starting; until [ -e /srv/down ]; do sleep 0.05; done"
EDIT_PRICES = "$ printf 'tea 5\\nmilk 2\\njam 6\\n' > prices.txt\n$ printf 'a\\nb\\n' > notes.txt\n"


class Cards:
    def __init__(self, ops):
        self.ops = ops
        self.ids = {}

    def add(self, title, assignee, body, remember=False, **fields):
        card = self.ops.post("/tasks", remember, title=title, assignee=assignee, body=body, **fields)
        self.ids[title] = card["id"]
        return card["id"]

    def settle(self, card, status, runs=1):
        def settled():
            show = self.ops.get("/tasks/" + card)
            closed = [run for run in show["runs"] if run["outcome"]]
            assert len(closed) <= runs, closed
            return show["task"]["status"] == status and len(closed) == runs

        wait(f"{card} is {status}", settled)
        return self.ops.get("/tasks/" + card)["task"]

    def run(self, title, assignee, body, status, runs=1, **fields):
        return self.settle(self.add(title, assignee, body, **fields), status, runs)

    def started(self, card, attempt=1):
        def runs():
            return self.ops.get("/tasks/" + card)["runs"]

        wait(card + " has started", lambda: len(runs()) == attempt and runs()[-1]["worker_pid"])
        return HOME / "runs" / f"{card}-{runs()[-1]['id']}"

    def reload(self, **settings):
        configure(**settings)
        self.ops.post("/dispatcher/reload")

    def attach(self, card, name, content, remember=False):
        start = f'--part\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = start.encode() + content + b"\r\n--part--\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=part"}
        self.ops.call("POST", f"/tasks/{card}/attachments", body.decode() if remember else body, headers, remember)

    def import_board(self):
        hermes = sqlite3.connect(HOME / "hermes.db")
        hermes.executescript((HERE.parent / "hermes.sql").read_text())
        hermes.close()
        self.ops.post("/data/import", True, source="hermes", file=str(HOME / "hermes.db"))
        self.ops.post("/dispatcher/resume", True)

    def schedule(self):
        self.ops.post("/profiles/nightly/pause", True)
        self.reload(cron="@every 2s")
        wait("the schedule has fired", lambda: self.ops.get("/schedules")["items"][0]["last_task_id"])
        self.reload()

    def ordinary(self):
        ops = self.ops
        body = """echo exporting; sleep 1; echo 'total,7' > report.csv
andon worker heartbeat --note 'Half way'
andon worker comment --body 'The export is large'
andon worker create --title 'Made by a worker' --assignee nightly --body 'echo made' --idempotency-key follow-up
andon worker complete --summary 'Exported 7 orders' --metadata '{"rows":7,"rate":1.5}' --artifact report.csv
sleep 1"""
        fields = dict(priority=11, tenant="north", max_retries=6, max_runtime_seconds=900, idempotency_key="export-1")
        soon = int(time.time()) + 2
        export = self.add("Export the café's orders ✓", "worker", body, True, scheduled_at=soon, **fields)
        self.settle(export, "done")
        ops.post("/tasks", True, title="A repeat", idempotency_key="export-1")
        self.attach(export, "two-chunks.bin", b"a" * (512 << 10) + bytes(range(256)))
        self.attach(export, "note.txt", b"A short note.\n", remember=True)
        ops.post(f"/tasks/{export}/comments", True, body="Checked against the zeppelin ledger")

        manual = self.add("Done by a person", "", "Count the till.")
        ops.post(f"/tasks/{manual}/complete", True, summary="Counted", result="42 coins", metadata={"coins": 42})
        triage = self.add("Made in triage", "shell", "true", triage=True)
        parked = self.add("Made blocked", "shell", "echo released", initial_status="blocked", parents=[export])
        child = self.add("Waits for parents", "shell", "true", parents=[manual, triage, export])
        ops.post("/links", True, parent_id=parked, child_id=child)
        ops.call("DELETE", "/links", {"parent_id": manual, "child_id": child}, remember=True)
        abandoned = self.add("Archived unfinished", "", "Drop this.")
        self.add("Stranded", "shell", "true", parents=[abandoned])
        ops.post(f"/tasks/{abandoned}/archive", True)
        later = self.add("Scheduled", "shell", "true", scheduled_at=4954435200, at_most_once=True, priority=-4)
        edit = dict(workspace_kind="dir", workspace_path="/srv/shop", tenant="south")
        ops.call("PATCH", "/tasks/" + later, edit, remember=True)
        self.add("Unassigned", "", "Nobody has this yet.")

    def failures(self):
        ops = self.ops
        question = "andon worker block --kind needs_input --reason 'Which currency?'"
        self.run("Asks a question", "worker", question, "blocked")
        looping = self.run("Loops", "worker", "andon worker block --kind capability --reason 'No access'", "blocked")
        for runs, status in (2, "blocked"), (3, "triage"):
            ops.post(f"/tasks/{looping['id']}/unblock", runs == 2, reason="Try again")
            self.settle(looping["id"], status, runs)
        self.run("Gives no verdict", "worker", "echo bye", "blocked", max_retries=1)
        self.run("Has no profile", "nobody", "true", "blocked", max_retries=1)
        self.run("Times out", "shell", "echo waiting; sleep 600", "blocked", max_retries=1, max_runtime_seconds=1)
        stuck = self.add("Reclaimed", "shell", '[ "$ANDON_ATTEMPT" = 2 ] || sleep 600; echo second try')
        self.started(stuck)
        ops.post(f"/tasks/{stuck}/reclaim", True)
        self.settle(stuck, "done", 2)
        next_second()
        ops.post(f"/tasks/{stuck}/archive")
        self.reload(stale=1)
        self.run("Goes stale", "worker", "sleep 600", "blocked", at_most_once=True)
        self.reload()

        for n in 1, 2:
            cause = self.run(f"Load invoices {n}", "shell", NO_TABLE, "blocked", max_retries=1)["cause"]
        trial = ops.post(f"/causes/{cause}/retry", True, note="The table is back")["trial"]
        self.settle(trial, "blocked", 2)
        body = "[ -e ~/fixed ] || { echo 'error: the printer is offline'; exit 2; }; echo printed"
        for n in 1, 2, 3:
            self.printer_cause = self.run(f"Print labels {n}", "shell", body, "blocked", max_retries=1)["cause"]

    def agents(self):
        Path("/srv/shop").mkdir()
        Path("/srv/shop/prices.txt").write_text("tea 3\n")
        Path("/srv/.gitconfig").write_text("[user]\nname = ops\nemail = ops@example.com\n")
        git = "git init -q -b main; git add .; git commit -qm Start"
        subprocess.run(["sh", "-ec", git], cwd="/srv/shop", env=ENV, check=True)
        self.worktree = dict(workspace_kind="worktree", workspace_path="/srv/shop")
        body = EDIT_PRICES + """$ git add prices.txt; git commit -qm 'Raise prices'
$ andon worker request-review --summary 'Raised the prices' --metadata '{"risk":"low"}'"""
        self.run("In review", "coder", body, "review", branch_name="prices", **self.worktree)
        body = "$ touch broken\n$ andon worker complete --summary 'All good'"
        self.run("Fails its check", "coder", body, "blocked", max_retries=1)
        self.run("Spends the budget", "thrifty", "$ andon worker complete --summary Spent", "done")
        self.add("Waits for the budget", "thrifty", "Wait.")

    def open_runs(self):
        """Starts the runs that are open when the server stops, and leaves profiles held and halted."""
        ops = self.ops
        body = f"""case $ANDON_ATTEMPT in
1) echo 'error: first try'; exit 1 ;;
2|3) kill $PPID; sleep 600 ;;
4|5|6|7) echo 'over the quota'; exit 75 ;;
esac
{UNTIL_DOWN}; echo 'still over the quota'; exit 75"""
        self.started(self.add("Ends rate limited", "shell", body, max_retries=9), 8)
        self.started(self.add("Ends well", "shell", f"{UNTIL_DOWN}; echo 'Sent 12 letters'"))
        body = f'{UNTIL_DOWN}; echo "error: cannot read $PWD/input.csv"; echo "  at main (load.js:3)"; exit 5'
        self.started(self.add("Ends with an error", "shell", body, max_retries=1))
        self.started(self.add("Ends by a signal", "shell", f"{UNTIL_DOWN}; kill -USR1 $$", max_retries=1))
        self.started(self.add("Ends out of quota", "limited", f"$ {UNTIL_DOWN}; exit 1"))
        body = f"$ touch broken; andon worker complete --summary 'Looks fine'\n$ {UNTIL_DOWN}"
        self.started(self.add("Ends with a failed check", "coder", body, max_retries=1))
        body = EDIT_PRICES + "$ andon worker complete --summary Edited\n"
        body += "$ until [ -e /srv/locked ]; do sleep 0.05; done"
        self.half_closed = self.started(self.add("Ends half closed", "coder", body, **self.worktree))

        alive = self.worker("Still working", max_runtime_seconds=7200, **self.worktree)
        alive.post("/worker/heartbeat", True, note="Reading the orders")
        alive.post("/worker/comment", True, body="Nearly there")
        alive.post("/worker/create", True, title="Made by a live worker", assignee="nightly", body="true")
        alive.post("/worker/emit", True, stream="jobs", kind="job/progress", payload={"percent": 60})
        self.worker("Has given its verdict").post("/worker/complete", True, summary="Sorted", metadata={"boxes": 3})

        self.run("Is refused", "reports", "echo 'the key was refused'; exit 78", "ready")
        self.run("Halts its profile", "billing", "echo 'the account is closed'; exit 78", "ready")
        body = """case $ANDON_ATTEMPT in
2) until [ -e /srv/resumed ]; do sleep 0.05; done; echo 'error: bad row'; exit 1 ;;
4) until [ -e /srv/reloaded ]; do sleep 0.05; done ;;
esac
echo 'over the quota'; exit 75"""
        held = self.add("Holds its profile", "quota", body)
        self.started(held, 2)
        ops.post("/profiles/quota/resume", True)
        Path("/srv/resumed").touch()
        self.started(held, 4)
        self.reload(backoff=300)
        Path("/srv/reloaded").touch()
        self.settle(held, "ready", 4)
        self.run("Backs off", "shell", "echo 'error: try later'; exit 1", "ready")

        next_second()
        ops.post("/profiles/reports/pause", True)
        ops.post("/dispatcher/pause", True)
        ops.post(f"/causes/{self.printer_cause}/retry", True, note="The printer is on")

        # A script's output counts as a heartbeat when the server next looks, which would change the opened board.
        time.sleep(6)

    def worker(self, title, **fields):
        folder = self.started(self.add(title, "worker", "echo working; sleep 600", **fields))
        env = dict(entry.split("=", 1) for entry in json.loads((folder / "spec.json").read_text())["env"])
        return Client(env["ANDON_RUN_TOKEN"])
