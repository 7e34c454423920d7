"""Fills the board with events, subscriptions and watchdogs."""

from server import RECEIVER, REFUSING, Receiver, next_second, wait


def hook(name):
    return f"http://{RECEIVER}/{name}/confidential-path"


class Subscriptions:
    def __init__(self, ops, emitter):
        self.ops = ops
        self.emitter = emitter
        self.secrets = []

    def add(self, name, streams=("orders",), **fields):
        self.ops.post("/subscriptions", name=name, streams=streams, start="beginning", **fields)

    def act(self, name, action, remember=False, **body):
        return self.ops.post(f"/subscriptions/{name}/{action}", remember, **body)

    def until(self, name, **want):
        wait(f"{name} has {want}", lambda: want.items() <= self.ops.get("/subscriptions/" + name).items())

    def emit(self, stream, kind, orders):
        events = [dict(kind=kind, payload={"order": n, "note": "<é>"}, idempotency_key=f"{kind}-{n}") for n in orders]
        return self.emitter.post(f"/streams/{stream}/events", True, events=events)["ids"]

    def watchdogs(self):
        def add(name, within_ms, **fields):
            self.ops.post("/watchdogs", True, name=name, stream="orders", within_ms=within_ms, **fields)

        paid = dict(after="order/paid", key="order")
        add("shipping", 172800000, expect=["order/shipped", "order/refunded"], **paid)
        add("packing", 1000, expect=["order/packed"], **paid)
        add("backups", 90000000, after="backup/done", expect=["backup/done"])
        add("removed", 60000, after="a", expect=["b"])
        self.ops.call("DELETE", "/watchdogs/removed", remember=True)
        self.orders = self.emit("orders", "order/paid", range(1041, 1046))
        wait("packing has expired", lambda: self.ops.get("/watchdogs")["items"][0]["missed"] == 5)
        self.ops.post("/watchdogs/shipping/dismiss", True)

    def active(self):
        billing = self.ops.post(
            "/subscriptions", True, name="billing", streams=["payments", "refunds*"], kinds=["payment/*"],
            url=hook("ok"), on_failing_event="skip", batch_size=7, resume_on="deploy/done",
            unavailable_errors=["Warming"], headers={"X-Shop-Key": "confidential-header"}, max_attempts=9,
            backoff_base_ms=1500, backoff_cap_ms=70000, timeout_ms=31000)
        last = self.emit("payments", "payment/taken", [1, 2, 3])[-1]
        self.until("billing", lag=0)
        next_second()
        self.act("billing", "seek", True, after=last - 1)
        self.until("billing", lag=0)
        next_second()
        self.secrets = [billing["secret"], self.act("billing", "rotate-secret", True)["secret"]]

    def errors(self):
        """Halts a subscription with each kind of error, which a dead letter, a call and several events then hold."""
        targets = {
            "http-error": dict(url=hook("broken"), format="slack"),
            "gone": dict(url=hook("gone"), format="text"),
            "exit": dict(receiver="failing"),
            "not-started": dict(receiver="missing"),
            "refused": dict(url=f"http://{REFUSING}/confidential-path"),
            "not-http": dict(url=hook("garbled")),
            "cut-short": dict(url=hook("cut")),
            "timeout": dict(url=hook("slow"), timeout_ms=200),
            "not-ready": dict(url=hook("gated"), ready_url=hook("ready")),
        }
        for name, target in targets.items():
            self.add(name, max_attempts=1, **target)
            self.until(name, state="halted")
        next_second()
        for name in targets:
            self.act(name, "resume", name == "http-error", skip=True)
            self.until(name, state="halted", dead_letters=1)

    def waiting(self):
        slowly = dict(backoff_base_ms=600000, backoff_cap_ms=900000)
        self.add("retrying", url=hook("busy"), **slowly)
        self.until("retrying", attempts=1)
        self.act("retrying", "retry-now", True)
        self.until("retrying", attempts=2)
        self.ops.call("PATCH", "/subscriptions/retrying", {"max_attempts": 12}, remember=True)

        self.add("striking", url=hook("broken"), on_failing_event="skip", batch_size=4, **slowly)
        self.until("striking", strikes=1)

        for name, path in ("fused", "broken"), ("paused", "audit"):
            self.add(name, url=hook(path), on_failing_event="skip", backoff_base_ms=10)
            self.until(name, state="halted")
        calls = "/subscriptions/fused/attempts"
        self.act("fused", "dead-letters/redrive", True, event_ids=self.orders[:2])
        wait("the redrive is over", lambda: sum(call["redrive"] for call in self.ops.get(calls)["items"]) == 2)
        self.act("fused", "dead-letters/discard", True, event_ids=self.orders[:1])

        Receiver.statuses["audit"] = 503
        self.act("paused", "resume")
        self.until("paused", attempts=1)
        self.act("paused", "pause", True)

        self.add("redriving", url=hook("broken"), max_attempts=1)
        self.until("redriving", state="halted")
        self.act("redriving", "resume", skip=True)
        self.until("redriving", state="halted", dead_letters=1)
        next_second()
        self.act("redriving", "pause", True)
        self.act("redriving", "dead-letters/redrive", True, all=True)

        self.add("removed", streams=["nothing"], url=hook("ok"))
        self.ops.call("DELETE", "/subscriptions/removed", remember=True)
