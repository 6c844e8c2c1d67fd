"""Does a task, in one person's words, find the memory written in other words?

    python recall.py REPO CHANGELOG [--rev REV] [--roco BINARY] [--queries N]
                     [--embed URL MODEL] [--paraphrases FILE] [--memories N]

Every commit message of a real repository becomes a memory. Each changelog entry that arrived
together with code is a query whose right answer is that commit's message. Issue numbers and
links are removed from both, and entries that repeat their message nearly word for word are
left out. A plain FTS5 BM25 index with Porter stemming is scored beside the product.
With --embed, the product is scored again with semantic recall turned on.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sqlite3
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from sandbox import sandbox

Ranker = Callable[[str], list[str]]
Pairs = list[tuple[str, str]]
REFERENCES = re.compile(
    r":(issue|pr|ghsa):`[^`]*`|\[[^\]]*#\d+\]\([^)]*\):?|https?://\S+|\(?#\d+\)?|^[\w-]+-by:.*$",
    re.M | re.I,
)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def tidy(text: str) -> str:
    return " ".join(REFERENCES.sub(" ", text).split())[:500].strip(" -*")


def read_pairs(repo: Path, rev: str, changelog: str) -> tuple[dict[str, str], Pairs]:
    """The messages by commit, and each query with its answer."""

    def log(*argv: str) -> list[list[str]]:
        command = ["git", "-C", str(repo), "log", "--no-merges", "--no-renames", *argv]
        text = subprocess.run(command, capture_output=True, check=True).stdout.decode(
            errors="replace"
        )
        return [entry.split("\x02") for entry in text.split("\x01")[1:]]

    messages, with_code = {}, set()
    for commit, message, files in log("--format=%x01%H%x02%B%x02", "--name-only", rev):
        if len(words(tidy(message))) >= 4:
            messages[commit] = tidy(message)
            if re.search(r"\.(py|rs|go|ts|java)$", files, re.M):
                with_code.add(commit)

    pairs = []
    for commit, patch in log("--format=%x01%H%x02", "-p", "-U0", rev, "--", changelog):
        added = [line[1:] for line in patch.splitlines() if re.match(r"\+(?!\+\+)", line)]
        if commit not in with_code or sum(bool(re.match(r"[-*] ", line)) for line in added) != 1:
            continue
        entry = re.search(r"^[-*] .*(\n .*)*", "\n".join(added), re.M)
        query = tidy(entry[0]) if entry else ""
        asked, stored = set(words(query)), set(words(messages[commit]))
        if len(asked) >= 5 and len(asked & stored) < 0.6 * len(asked):
            pairs.append((query, messages[commit]))
    return messages, pairs


def plain_bm25(memories: list[str]) -> Ranker:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize='porter unicode61')")
    db.executemany("INSERT INTO notes VALUES (?)", [(memory,) for memory in memories])
    return lambda query: [
        text
        for (text,) in db.execute(
            "SELECT text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10",
            [" OR ".join(f'"{word}"' for word in dict.fromkeys(words(query)))],
        )
    ]


def score(rank: Ranker, pairs: Pairs) -> dict[str, float]:
    places = []
    for query, answer in pairs:
        found = rank(query)[:10]
        places.append(found.index(answer) + 1 if answer in found else 0)
    return {
        "recall@5": round(sum(0 < place <= 5 for place in places) / len(places), 3),
        "mrr@10": round(sum(1 / place for place in places if place) / len(places), 3),
    }


def measure(args: argparse.Namespace) -> dict[str, object]:
    messages, pairs = read_pairs(args.repo.resolve(), args.rev, args.changelog)
    memories = sorted(set(messages.values()))
    pairs = random.Random(0).sample(pairs, min(args.queries, len(pairs)))
    written = json.loads(args.paraphrases.read_text()) if args.paraphrases else {}
    by_prefix = {commit[:10]: message for commit, message in messages.items()}
    reworded = [(query, by_prefix[key]) for key, query in written.get("paraphrases", {}).items()]
    if args.memories:
        answers = {answer for _, answer in pairs + reworded}
        random.Random(0).shuffle(memories)
        memories = sorted(memories, key=lambda each: each not in answers)[: args.memories]

    def scores(rank: Ranker) -> dict[str, object]:
        if not written:
            return {**score(rank, pairs)}
        return score(rank, pairs) | {
            "paraphrases": score(rank, reworded),
            "unrelated_answered": sum(bool(rank(query)) for query in written["unrelated"]),
        }

    with sandbox(args.roco) as box:
        box.commit()
        box.roco("init")
        box.record_all({"statement": memory} for memory in memories)

        def product(query: str) -> list[str]:
            pack = box.roco("retrieve", f"--task={query}", "--budget-items", "10")
            assert "warnings" not in pack["meta"], pack["meta"]
            return [item["statement"] for item in pack["data"]]

        result = {
            "memories": len(memories),
            "queries": len(pairs),
            "product": scores(product),
            "plain_bm25": scores(plain_bm25(memories)),
        }
        if args.embed:
            box.env["ROBO_CORTEX_EMBED_URL"], box.env["ROBO_CORTEX_EMBED_MODEL"] = args.embed
            started = time.monotonic()
            box.roco("embed")
            result["embedding_seconds"] = round(time.monotonic() - started)
            result["fused"] = scores(product)
        return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("repo", type=Path)
    parser.add_argument("changelog")
    parser.add_argument("--rev", default="HEAD")
    parser.add_argument("--roco", default="roco")
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--embed", nargs=2, metavar=("URL", "MODEL"))
    parser.add_argument("--paraphrases", type=Path, help="queries written for this repository")
    parser.add_argument("--memories", type=int, help="keep so many, the answers among them")
    print(json.dumps(measure(parser.parse_args())))


if __name__ == "__main__":
    main()
