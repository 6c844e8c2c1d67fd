"""`patterns.py` runs this script, since only a whole process can be stopped inside `re`."""

import faulthandler
import marshal
import re
import sys
import time
from itertools import islice


def _lines(pattern: re.Pattern[str], text: str, most: int) -> list[int]:
    lines, line, counted_to = [], 0, 0
    for match in islice(pattern.finditer(text), most):
        # A pattern that begins with `^\s*` takes in the blank lines above what it is after.
        start = match.end() - len(match[0].lstrip() or match[0])
        line += text.count("\n", counted_to, start)
        counted_to = start
        lines.append(line)
    return lines


def _main() -> None:
    texts, jobs, total_seconds = marshal.loads(sys.stdin.buffer.read())
    deadline = time.monotonic() + total_seconds
    for written, chosen, most, seconds in jobs:
        if time.monotonic() > deadline:
            return
        # This watchdog needs neither signals nor the interpreter's lock, and outlives our parent.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer: str | dict[int, list[int]]
        try:
            pattern = re.compile(written, re.MULTILINE)
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            answer = str(error)
        else:
            answer = {n: lines for n in chosen if (lines := _lines(pattern, texts[n], most))}
        faulthandler.cancel_dump_traceback_later()
        marshal.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _main()
