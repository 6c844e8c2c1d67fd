"""Hands a finished turn to the SDK, in a clone whose user has agreed to that."""

from typing import Any

from robo_memory.agent_hooks.moments import Moment
from robo_memory.git.layout import common_dir_of
from robo_memory.installers.agents.consent import Consent

_REPLY_KEYS = {"gemini": "prompt_response", "cursor": "text"}


def queue_turn(client: str, event: dict[str, Any]) -> None:
    moment = Moment(event)
    # The SDK checks this too, but loading it and starting git is most of a hook's time.
    if moment.top is None or not Consent(common_dir_of(moment.top)).since():
        return
    from robo_memory.sdk.client import RoboCortex

    RoboCortex(moment.folder).conversations.queue_turn(
        client,
        event.get("session_id") or event.get("conversation_id") or "unnamed",
        transcript=event.get("transcript_path"),
        prompt=event.get("prompt"),
        reply=event.get(_REPLY_KEYS.get(client, "last_assistant_message")),
    )
