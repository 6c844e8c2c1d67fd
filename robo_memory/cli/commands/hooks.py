from robo_memory.cli.console import Console, as_failure, counted, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex

_SUMMARIES = {
    "install": "install the hook; a hook that is already there is kept and still runs",
    "uninstall": "remove the hook, and restore the one that was there",
    "status": "say whether the hook really runs",
    "check": "what the hook runs: exit 1 if the staged change needs a review",
}


def add_arguments(parser: Parser) -> None:
    for name, summary in _SUMMARIES.items():
        action = parser.action(name, summary)
        action.flag("--post-commit", help="the hook that only notifies, after the commit")
        if name == "install":
            action.flag("--force", help="accepted for old scripts; nothing is ever overwritten")
        action.common(json=name != "check")


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    if arguments.action == "check":
        return _check(cortex, made=arguments.post_commit)
    act = {
        "install": cortex.install_hook,
        "uninstall": cortex.uninstall_hook,
        "status": cortex.hook_status,
    }
    result = act[arguments.action](post_commit=arguments.post_commit)
    console.result(result, _render)
    return 0


def _render(console: Console, result: Json) -> None:
    if "uninstalled" in result:
        removed = result["uninstalled"]
        console.line(
            f"Removed roco from {result['path']}"
            if removed
            else f"Nothing to remove: {result['reason']}"
        )
    elif result["runs"]:
        console.line(f"Installed, and runs on every commit: {result['path']}")
    else:
        console.line("Installed, but it does not run." if result["installed"] else "Not installed.")
    if "note" in result:
        console.line(result["note"])
    for line in result.get("line_to_add", "").splitlines():
        console.line("    ", styled(line, "bold"))


def _check(cortex: RoboCortex, *, made: bool) -> int:
    console = Console.for_errors()
    try:
        result = cortex.check_commit(made=made)
    except Exception as error:
        console.let_commit_through(as_failure(error))
        return 0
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
