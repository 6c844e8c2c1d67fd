"""Combines exports into one."""

import os
from collections.abc import Sequence

from robo_memory.errors import ValidationError
from robo_memory.exchange.lines import as_text
from robo_memory.exchange.merging import merged
from robo_memory.exchange.parsing import Reading, read_export
from robo_memory.exchange.saving import Path, save, text_of
from robo_memory.model.types import Json
from robo_memory.workspace import views


def merge(sources: Sequence[Path], output: Path, *, by_id: bool) -> Json:
    if isinstance(sources, str | os.PathLike) or not sources:
        raise ValidationError("merge takes a list of files", "name the exports to combine")
    target, warnings = os.fspath(output), list[str]()
    arrivals, failed = [], []
    for source in sources:
        path = os.fspath(source)
        reading = read_export(*text_of(path), warnings.append)
        _refuse_to_lose_lines(path, reading, target)
        arrivals += reading.arrivals
        failed += [{"file": path} | dict(views.rejected(*each)) for each in reading.rejections]
    lines = merged(arrivals, warnings.append, by_id=by_id)
    save(target, as_text(lines))
    meta = {"warnings": list(dict.fromkeys(warnings))} if warnings else {}
    counts = {"read": len(arrivals), "written": len(lines)}
    return counts | {"output": target, "failed": failed, "meta": meta}


def _refuse_to_lose_lines(path: str, reading: Reading, output: str) -> None:
    if reading.rejections and os.path.exists(output) and os.path.samefile(path, output):
        line, error = reading.rejections[0]
        raise ValidationError(
            f"writing over {path} would lose its line {line}: {error.message}",
            "mend the line, or name another file with --output",
        )
