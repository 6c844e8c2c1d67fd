"""Repositories to draw: a small believable one, and one of any size."""

import random

from robo_memory import RoboCortex

HOSTILE = (
    '</script><img src=x onerror="window.hit=1"><!-- {{script}} "]; m1 -> m9 \\N &lt; '
    "%%{init}%% `x` direction TB"
)
_RETRY = "MAX_ATTEMPTS = {}\n\n\ndef charge_with_retry(card):\n    for attempt in range(MAX_ATTEMPTS):\n        if card.charge():\n            return True\n"  # noqa: E501
_SHOP = """\
decision|billing/retry.py::charge_with_retry|A failed charge is tried 3 times; the gateway locks the card on the fourth.
lesson|billing/retry.py|Every retry must reuse the idempotency key, or the customer pays twice.
convention|billing/invoice.py::total|Money is whole cents. Round once, on the invoice total.
fact|billing/invoice.py|Invoice numbers may have no gaps: the tax audit checks.
fact|api/webhooks.py::verify|The signature covers the raw body, so verify before parsing JSON.
lesson|api/webhooks.py|Webhooks arrive out of order. Trust the event's own timestamp.
decision|api/orders.py::page|Orders are paged by cursor; offsets timed out past 2M rows.
decision|api/orders.py|Orders are paged by offset, 100 at a time.
open_question|api/orders.py|Should a cancelled order release its stock at once?
convention|db/migrations/|Never edit a migration that has shipped. Add another.
fact|db/pool.py::connect|PgBouncer runs in transaction mode, so no prepared statements.
hypothesis|db/pool.py|The nightly timeouts come from an exhausted pool.
experiment|db/pool.py|Doubling the pool left the nightly timeouts as they were.
lesson|workers/email.py::send|Send receipts after the commit, never inside the transaction.
fact|workers/export.py::run|The nightly export locks the orders table for four minutes.
experiment|workers/export.py|Exporting from the replica gave totals a day old.
convention|web/cart.ts|The server prices the cart. The client only displays it.
lesson|web/checkout.ts|Safari drops the session cookie after 3-D Secure unless SameSite=None.
goal||Checkout answers within 300 ms at the 95th percentile.
convention||Deploy on weekdays before 15:00, with someone on call."""  # noqa: E501


def shop(repo):
    """Twenty memories. 1, 2 and 15 have drifted, 8 is superseded and 16 abandoned."""
    rows = [line.split("|") for line in _SHOP.splitlines()]
    files = {"db/migrations/001.sql": "CREATE TABLE orders (id int);\n"}
    for _, path, _ in rows:
        file, _, name = path.partition("::")
        if "." in file:
            files.setdefault(file, f"def {name}():\n    return 1\n" if name else "let x = 1;\n")
    repo.commit(files | {"billing/retry.py": _RETRY.format(3)})
    cortex = RoboCortex(repo.root, actor="Maya")
    cortex.record_batch(
        {"type": kind, "statement": text, "paths": [path] * bool(path)}
        | {"tags": ["payments"] * path.startswith("billing")}
        for kind, path, text in rows
    )
    cortex.attach_evidence(1, "test_output", "The sandbox card locked on the fourth try")
    cortex.change_statuses([2, 3, 4, 5, 7, 10, 11, 13, 14, 15, 17, 20], "activate", "checked")
    cortex.change_status(8, "supersede", "too slow", supersedes=7)
    cortex.change_status(16, "abandon", "the replica lags")
    for link in [
        (2, "supports", 1),
        (13, "contradicts", 12),
        (6, "supports", 2),
        (17, "depends_on", 3),
        (16, "tests", 15),
        (14, "derived_from", 11),
    ]:
        cortex.link(*link)
    changed = {
        "billing/retry.py": _RETRY.format(5),
        "workers/export.py": "def run():\n    return 2\n",
    }
    repo.commit(changed, "Retry harder during the sale")
    return cortex


def sprawl(repo, count):
    """`count` memories, ten to a file on average. About one file in twelve has changed."""
    chance = random.Random(1)
    areas = ["auth", "billing", "catalog", "orders", "search", "shipping", "stock", "tax"]
    roots = ["services"] * 4 + ["web/src"] * 2 + ["libs", "libs", "tools", "tests"]
    nouns = ["cache", "client", "events", "jobs", "limits", "models", "queue", "routes", "schema"]
    paths = sorted(
        {
            f"{chance.choice(roots)}/{chance.choice(areas)}/"
            f"{chance.choice(nouns)}{chance.choice(['', '_v2', '_sync'])}.py"
            for _ in range(count // 8)
        }
    )
    repo.commit({path: f"NAME = {path!r}\nLIMIT = 1\n" for path in paths})
    weights = [chance.lognormvariate(0, 0.8) for _ in paths]
    cortex = RoboCortex(repo.root)
    cortex.record_batch(
        {
            "type": chance.choice(["fact", "decision", "lesson"]),
            "statement": f"The {chance.choice(nouns)} of {chance.choice(areas)} must be flushed"
            f" before the {chance.choice(nouns)} restart, as case {number} showed.",
            "paths": [path] * bool(number % 40),
        }
        for number, path in enumerate(chance.choices(paths, weights, k=count))
    )
    ids = chance.sample(range(1, count + 1), count)
    cortex.change_statuses(ids[: count * 6 // 10], "activate", "checked")
    for number in range(count // 10):
        cortex.link(ids[number], "supports", ids[number + 1])
    cortex.change_statuses(ids[-count // 12 :], "archive", "unused")
    repo.commit({path: f"NAME = {path!r}\nLIMIT = 2\n" for path in paths[::12]})
    return cortex
