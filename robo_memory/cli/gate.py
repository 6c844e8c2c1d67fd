"""`hooks check` runs on every commit, so it can be reached without building a parser."""

from robo_memory.cli.console import Console, as_failure, show_progress, styled
from robo_memory.errors import NotInitializedError
from robo_memory.sdk.client import RoboCortex
from robo_memory.text.plurals import counted


def check(folder: str | None, *, made: bool) -> int:
    console = Console.for_errors()
    show_progress()
    try:
        result = RoboCortex(folder, on_warning=console.warn).check_commit(made=made)
    except Exception as error:
        # The pre-commit hook has already said that there is no store.
        if not (made and isinstance(error, NotInitializedError)):
            console.let_commit_through(as_failure(error))
        return 0
    result["data"] = [item for item in result["data"] if item["blocks"]]
    result["matched"] = len(result["data"])
    if not result["data"]:
        return 0
    from robo_memory.cli import remedies

    memories = counted(result["matched"], "memory", "memories")
    if made:
        console.line(styled(f"roco: this commit changed the code behind {memories}.", "yellow"))
    else:
        console.line(styled(f"roco: commit blocked. It changes the code behind {memories}.", "red"))
    remedies.report(console, result)
    if not made:
        console.line(styled("Or commit now and review later:  ", "dim"), "git commit --no-verify")
    return 0 if made else 1
