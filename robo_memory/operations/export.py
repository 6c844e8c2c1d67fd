"""Writes every memory of a store as JSON lines, or as a page."""

from robo_memory.exchange import markdown
from robo_memory.exchange.imported import Usage
from robo_memory.exchange.lines import as_text, line_of
from robo_memory.model import fields
from robo_memory.model.vocabulary import Scope
from robo_memory.store.memories import Filter
from robo_memory.workspace.workspace import Workspace

FORMATS = ("jsonl", "markdown")


def export(workspace: Workspace, scope: Scope | None, format: str) -> str:
    format = fields.choice("format", format, FORMATS)
    store = workspace.store(workspace.chosen_scope(scope))
    memories = sorted(store.memories.get(store.memories.ids(Filter())).values())
    histories = store.log.histories(memory.uid for memory in memories)
    lines = [line_of(histories[each.uid], Usage(*store.local.usage(each.id))) for each in memories]
    if private := sum(bool(memory.private or memory.expires_at) for memory in memories):
        workspace.warn(f"the export includes private or scratch memories ({private})")
    if format == "jsonl":
        return as_text(lines)
    verdicts = workspace.status_resolver(store).statuses(memories)
    for line in lines:
        line["status"], line["status_reason"], _ = verdicts[line["id"]]
    return markdown.page(lines)
