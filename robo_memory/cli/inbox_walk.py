"""The inbox on a terminal: one candidate at a time, one key for each."""

from collections.abc import Callable

from robo_memory.cli import prompts
from robo_memory.cli.console import Console, styled
from robo_memory.cli.rendering import anchor_state
from robo_memory.errors import RoboCortexError
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex
from robo_memory.text.escaping import inert

_MENU = "[a]ccept  [e]dit and accept  [m]erge into a memory  [r]eject  [n]ext  [q]uit > "
_SKIP = "n \n"


def candidate(console: Console, item: Json, place: str = "") -> None:
    if "statement" not in item:
        console.line(f"Candidate {item['id']} has been judged since.")
        return
    heading = styled(place, "dim"), styled(item["id"], "bold"), f"  {item['type']}: "
    console.line(*heading, item["statement"])
    if item["why_it_matters"]:
        console.line("    ", styled(f"why: {item['why_it_matters']}", "dim"))
    console.line("    ", styled(f"from: {item['place']}", "dim"))
    for each in item["paths"]:
        holds = each["state"] == "holds"
        since = "" if holds else f" ({anchor_state(each)} since this was written)"
        console.line("    ", styled(f"at: {each['path']}{since}", "dim" if holds else "yellow"))


def walk(console: Console, cortex: RoboCortex, items: list[Json]) -> None:
    def settle(item: Json, place: str) -> bool:
        console.line()
        candidate(console, item, place)
        return _decide(console, cortex, item)

    prompts.walk(console, items, settle)


def _decide(console: Console, cortex: RoboCortex, item: Json) -> bool:
    while (pressed := prompts.key(_MENU, {*_ACTIONS, *_SKIP, "q"})) not in _SKIP:
        if pressed == "q":
            raise EOFError
        try:
            if told := _ACTIONS[pressed](cortex, item):
                console.line(told)
                return True
        except RoboCortexError as error:
            console.fail(error)
    return False


def _accept(cortex: RoboCortex, item: Json, statement: str | None = None) -> str:
    (memory,) = cortex.inbox.accept([item["id"]], statement=statement)["data"]
    return f"It is memory {memory['id']}."


def _edit(cortex: RoboCortex, item: Json) -> str:
    statement = prompts.text("Statement: ", inert(item["statement"]))
    return statement and _accept(cortex, item, statement)


def _merge(cortex: RoboCortex, item: Json) -> str:
    into = prompts.text("The memory's number: ")
    return into and f"It is part of memory {cortex.inbox.merge([item['id']], into=into)['id']}."


def _reject(cortex: RoboCortex, item: Json) -> str:
    cortex.inbox.reject([item["id"]])
    return "It will not come back."


_ACTIONS: dict[str, Callable[[RoboCortex, Json], str]] = {
    "a": _accept,
    "e": _edit,
    "m": _merge,
    "r": _reject,
}
