"""`roco agent-hook CLIENT`: gives a coding agent the memories that matter at this moment."""

import json
import sys

from robo_memory import config
from robo_memory.agent_hooks.moments import ends_turn, moment_of
from robo_memory.text.decoding import to_text


def run_hook(arguments: list[str]) -> int:
    """Always 0: to an agent, any other status is an error to show or a refusal to obey."""
    try:
        if sys.stdin.isatty() or {"-h", "--help"} & set(arguments):
            print("Coding agents run this, with an event as input. See `roco setup`.")
        elif reply := _reply(arguments[0] if arguments else "claude", sys.stdin.buffer.read()):
            with open(sys.stdout.fileno(), "w", closefd=False) as output:
                print(json.dumps(reply), file=output)
    except (Exception, KeyboardInterrupt):
        if config.is_debugging():
            sys.excepthook(*sys.exc_info())
    return 0


def _reply(client: str, given: bytes) -> dict[str, object] | None:
    event = json.loads(to_text(given, "replace"))
    if ends_turn(client, event):
        from robo_memory.agent_hooks.turns import queue_turn

        queue_turn(client, event)
        return None  # Any reply could make the agent go on.
    moment = moment_of(client, event)
    if moment is None:
        return None
    from robo_memory.agent_hooks.recollection import context_for

    context = context_for(moment)
    if not context:
        return None
    if client == "cursor":
        return {"additional_context": context}
    # Codex refuses keys that it does not know, and a `permissionDecision` would skip the user.
    output = {"hookEventName": event["hook_event_name"], "additionalContext": context}
    return {"hookSpecificOutput": output}
