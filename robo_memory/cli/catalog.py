"""Every command and its summary, so that help needs to import none of them."""

GROUPS = {
    "Remember": {
        "init": "create the store (the first `record` does it too)",
        "record": "record a memory, anchored to the code that it is about",
        "edit": "change what a memory says",
        "status": "confirm, flag or retire memories",
        "link": "relate two memories",
        "forget": "erase a memory and its history",
        "evidence": "back a memory with evidence",
    },
    "Recall": {
        "retrieve": "the memories that matter for a task, within a budget",
        "search": "find memories by their words",
        "show": "one memory, with its anchors, evidence, links and history",
        "list": "list memories",
        "brief": "the project on one page",
    },
    "Keep true": {
        "affected": "the memories whose code has changed",
        "review": "go through what is blocked or flagged, most urgent first",
        "hooks": "block commits that change anchored code unreviewed",
    },
    "Share": {
        "share": "write memories to files that are committed with the code",
        "sync": "take in the shared memories of this branch",
        "export": "write memories to a file, with their whole history",
        "import": "take in an export, or another tool's database",
        "merge": "combine exports into one",
        "backup": "copy the store to a file",
        "restore": "replace the store by a backup",
    },
    "Set up": {
        "setup": "connect your coding agents, and install the hooks",
        "doctor": "check that everything works, and repair a damaged store",
        "mcp": "serve the Model Context Protocol on standard input and output",
        "completion": "print a completion script for your shell",
        "demo": "see it all work, in a throwaway repository",
    },
}
SUMMARIES = {name: summary for group in GROUPS.values() for name, summary in group.items()}


def overview(program: str) -> str:
    lines = [
        f"usage: {program} COMMAND [options]",
        "",
        "A memory for coding agents that knows when it may be wrong.",
    ]
    for title, commands in GROUPS.items():
        lines += ["", title, *(f"  {name:<12}{summary}" for name, summary in commands.items())]
    return "\n".join([*lines, "", f"`{program} COMMAND --help` gives a command's options."])
