"""Changes what a memory says, what it is anchored to, and what it is linked with."""

from collections.abc import Mapping
from typing import Any

from robo_memory.drift.anchor_check import MISSING, check_anchor, check_at
from robo_memory.drift.targets import parse_target, spellings_of
from robo_memory.errors import AnchorError, ValidationError
from robo_memory.model import fields
from robo_memory.model.lifecycle import check_live
from robo_memory.model.types import Anchor, Json, Memory, State
from robo_memory.model.vocabulary import DEPENDENCIES, LIVE, MANUAL_LINKS, Scope
from robo_memory.operations.show import describe
from robo_memory.workspace.lookup import find, find_beside
from robo_memory.workspace.policy import missing_grant
from robo_memory.workspace.sharing import is_shared
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace


def edit(
    workspace: Workspace,
    reference: int | str,
    given: Mapping[str, Any],
    reason: str | None,
    scope: Scope | None,
    expected_revision: object,
) -> Json:
    values, reason = fields.checked(given), fields.text("reason", reason)
    if not values:
        raise ValidationError("there is nothing to change", 'give a field, as in --statement "..."')
    store, memory = find(workspace, reference, scope)
    with changing(workspace, store) as change:
        change.expect(memory, expected_revision)
        memory, anchors, *_ = change.state(memory)
        check_live(memory)
        fields.check_scope_rules(memory.scope, values.get("assumptions", memory.assumptions), False)
        now = memory._asdict() | {"tags": list(memory.tags)}
        changed = {
            name: value
            for name, value in values.items()
            if value != now[name] or name in memory.conflicts
        }
        if changed.get("private") and is_shared(workspace, memory):
            raise ValidationError(
                f"memory {memory.id} is already shared", "retire it, and record a private one"
            )
        if changed.get("private") is False:
            workspace.warn("sharing it will share its whole history, with any earlier wording")
        if "statement" in changed:
            # Whoever rewords a memory does so for the code that is in front of them.
            confirmations = (change.verifier.confirmation(anchor) for anchor in anchors)
            changed["anchors"] = [each.to_json() for each in confirmations if each]
            if memory.scope == "repo" and workspace.policy.guards_promotion:
                # Or any words could be put under an approval that was given to others.
                changed["provisional"] = True
        if changed:
            change.add(memory, "edited", reason, changed)
        else:
            workspace.warn(f"memory {memory.id} already says that; nothing was changed")
    return dict(describe(workspace, store, memory.id))


def reanchor(
    workspace: Workspace,
    reference: int | str,
    add: list[str],
    remove: list[str],
    reason: str | None,
    expected_revision: object,
) -> Json:
    reason = fields.text("reason", reason)
    if not (add or remove):
        raise ValidationError("there is nothing to change", "give a path to add or to remove")
    store, memory = find(workspace, reference)
    fields.check_scope_rules(memory.scope, memory.assumptions, has_anchors=True)
    targets = dict.fromkeys(parse_target(text, workspace.repository) for text in add)
    with changing(workspace, store) as change:
        change.expect(memory, expected_revision)
        state = change.state(memory)
        check_live(state.memory)
        leaving = {
            each.id: each for text in remove for each in _anchors_named(workspace, state, text)
        }
        for anchor in state.anchors:
            if anchor.target in targets and anchor.id not in leaving:
                raise AnchorError(
                    f"memory {memory.id} is already anchored to {anchor.target.label}",
                    f"to vouch for its present code, use `roco status {memory.id} activate`",
                )
        arriving = [change.verifier.anchor(target, staged_too=True) for target in targets]
        if len(arriving) == len(leaving) == 1 and _has_left(workspace, *leaving.values()):
            # It is the same anchor, whose earlier versions stay good on other branches.
            arriving = [arriving[0]._replace(id=leaving.popitem()[0])]
        for anchor in leaving.values():
            change.add(memory, "unanchored", reason, {"id": anchor.id} | anchor.target.to_json())
        if arriving:
            change.add(
                memory, "anchored", reason, {"anchors": [each.to_json() for each in arriving]}
            )
    return dict(describe(workspace, store, memory.id))


def _has_left(workspace: Workspace, anchor: Anchor) -> bool:
    return (
        check_at(workspace.reader, anchor, anchor.target, workspace.repository.disk).state
        == MISSING
    )


def _anchors_named(workspace: Workspace, state: State, text: str) -> list[Anchor]:
    """By their label, from the top or from here, or by the place that they were followed to."""
    repository = workspace.repository
    followed = [
        check_anchor(workspace.reader, each, repository.head).target for each in state.anchors
    ]
    for name in (text.rstrip("/"), *spellings_of(text, repository)):
        for targets in ([anchor.target for anchor in state.anchors], followed):
            named = zip(state.anchors, targets, strict=True)
            if found := [anchor for anchor, target in named if target.label.rstrip("/") == name]:
                return found
    labels = ", ".join(anchor.target.label for anchor in state.anchors)
    raise AnchorError(
        f"memory {state.memory.id} is not anchored to {text}",
        f"its anchors are: {labels}" if labels else "it has no anchors; add one with --add-path",
    )


def link(
    workspace: Workspace,
    source: int | str,
    link_type: str,
    destination: int | str,
    scope: Scope | None,
    *,
    remove: bool,
) -> Json:
    link_type = fields.choice("link type", link_type, MANUAL_LINKS)
    store, memory = find(workspace, source, scope)
    other = find_beside(workspace, store.scope, destination)
    with changing(workspace, store) as change:
        if remove:
            _expect_link(change, memory, link_type, other, present=True)
            change.add(memory, "unlinked", None, {"link_type": link_type, "to": other.uid})
        else:
            add_link(change, memory, link_type, other)
    return {"from_id": memory.id, "to_id": other.id, "link_type": link_type, "scope": store.scope}


def add_link(change: Change, memory: Memory, link_type: str, other: Memory) -> None:
    if memory.uid == other.uid:
        raise ValidationError(f"memory {memory.id} cannot be linked to itself", "name another one")
    _expect_link(change, memory, link_type, other, present=False)
    # It takes the other off the brief.
    if link_type == "resolves" and (refusal := missing_grant(change.workspace, other, "link")):
        raise refusal
    payload: Json = {"link_type": link_type, "to": other.uid}
    if link_type in DEPENDENCIES and other.standing not in LIVE:
        payload["outlives"] = [other.uid]
    change.add(memory, "linked", None, payload)
    if is_shared(change.workspace, memory) and not is_shared(change.workspace, other):
        change.workspace.warn(
            f"memory {other.id} is not shared, so others will not see it until it is"
        )


def _expect_link(
    change: Change, memory: Memory, link_type: str, other: Memory, *, present: bool
) -> None:
    if present != any(each[:2] == (link_type, other.uid) for each in change.state(memory).links):
        has = "has no" if present else "already has a"
        raise ValidationError(
            f"memory {memory.id} {has} {link_type} link to {other.id}",
            f"`roco show {memory.id}` lists its links",
        )
