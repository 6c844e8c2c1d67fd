"""Moves memories through files: export, import and merge."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from robo_memory.errors import ValidationError
from robo_memory.exchange import (
    from_agentroots,
    from_local_agent_context,
    from_records,
    from_signac,
    markdown,
)
from robo_memory.exchange.drafts import Usage
from robo_memory.exchange.lines import as_text, line_of
from robo_memory.exchange.merging import merged
from robo_memory.exchange.parsing import Arrival, Reading, read_export
from robo_memory.exchange.saving import content_of, is_database, save
from robo_memory.model import fields
from robo_memory.model.decoding import decode
from robo_memory.model.types import Json
from robo_memory.sdk import views
from robo_memory.sdk.importing import take_in
from robo_memory.sdk.moving_in import robo_cortex_drafts
from robo_memory.sdk.workspace import Workspace
from robo_memory.store import foreign
from robo_memory.store.memories import Filter

FORMATS = ("jsonl", "markdown")
Path = str | os.PathLike[str]


def export(workspace: Workspace, scope: str | None, format: str) -> str:
    format = fields.choice("format", format, FORMATS)
    store = workspace.store(workspace.chosen_scope(scope))
    memories = sorted(store.memories.get(store.memories.ids(Filter())).values())
    histories = store.log.histories(memory.uid for memory in memories)
    lines = [line_of(histories[each.uid], Usage(*store.local.usage(each.id))) for each in memories]
    if private := sum(bool(memory.private or memory.expires_at) for memory in memories):
        workspace.warn(f"the export includes private or scratch memories ({private})")
    if format == "jsonl":
        return as_text(lines)
    verdicts = workspace.judge(store).verdicts(memories)
    for line in lines:
        line["status"], line["status_reason"], _ = verdicts[line["id"]]
    return markdown.page(lines)


def import_memories(workspace: Workspace, source: bytes | Path, *, dry_run: bool) -> Json:
    reading, about = _read(workspace, source)
    return take_in(workspace, reading, dry_run=dry_run) | about | {"meta": workspace.meta()}


def merge(sources: Sequence[Path], output: Path, *, by_id: bool) -> Json:
    if isinstance(sources, str | os.PathLike) or not sources:
        raise ValidationError("merge takes a list of files", "name the exports to combine")
    target, warnings = os.fspath(output), list[str]()
    arrivals, failed = [], []
    for source in sources:
        path = os.fspath(source)
        reading = read_export(*_text_of(path), warnings.append)
        _refuse_to_lose_lines(path, reading, target)
        arrivals += reading.arrivals
        failed += [{"file": path} | views.rejected(*each) for each in reading.rejections]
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


def _is_database(path: str) -> bool:
    return os.access(path, os.R_OK) and is_database(path)


def _read(workspace: Workspace, source: bytes | Path) -> tuple[Reading, Json]:
    if not isinstance(source, bytes) and os.path.isdir(source):
        reading = from_signac.read_workspace(os.fspath(source), workspace.warn)
        return reading, _about("signac", [("job", "experiment")] * len(reading.arrivals))
    if not isinstance(source, bytes) and _is_database(os.fspath(source)):
        return _read_database(workspace, os.fspath(source))
    text, name = _text_of(source)
    if from_records.holds_records(text):
        reading, types = from_records.read_records(text, workspace.warn)
        return reading, _about("records", types)
    return read_export(text, name, workspace.warn), _about("export", [])


def _about(source: str, types: Iterable[tuple[str, str]]) -> Json:
    """`types` has each memory's type there, and here."""
    pairs = Counter(types)
    counts = [{"from": old, "to": new, "count": pairs[old, new]} for old, new in sorted(pairs)]
    return {"source": source, "types": counts}


def _text_of(source: bytes | Path) -> tuple[str, str]:
    """Its text, and what to call it."""
    name = "the input" if isinstance(source, bytes) else os.fspath(source)
    data = source if isinstance(source, bytes) else content_of(name)
    if data.startswith(foreign.SQLITE_HEADER):
        raise ValidationError(f"{name} is a database", "give its path to `roco import`")
    return decode(data, name), name


def _read_database(workspace: Workspace, path: str) -> tuple[Reading, Json]:
    tool, tables = foreign.read_database(os.path.realpath(path))
    if tool == foreign.ROBO_CORTEX:
        rows, drafts = tables["memory"], robo_cortex_drafts(workspace, tables, None)
    elif tool == foreign.AGENTROOTS:
        rows, drafts = tables["records"], from_agentroots.drafts(tables, workspace.warn)
    else:
        rows, drafts = tables["memories"], from_local_agent_context.drafts(tables, workspace.warn)
    types = [(str(r["type"]), d.fields["type"]) for r, d in zip(rows, drafts, strict=True)]
    arrivals = [Arrival(row, draft) for row, draft in enumerate(drafts, 1)]
    return Reading(arrivals, []), _about(tool, types)
