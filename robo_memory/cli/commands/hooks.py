from robo_memory.cli.console import Console, styled
from robo_memory.cli.gate import check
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
        return check(arguments.repo, made=arguments.post_commit)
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
