"""This module turns a robo-cortex store into one of ours, in place and in one transaction."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from robo_memory.errors import BusyError
from robo_memory.model.events import Event
from robo_memory.model.vocabulary import FIRST_NUMBER
from robo_memory.store import files, foreign, schema
from robo_memory.store.database import Database
from robo_memory.store.journal import Journal
from robo_memory.store.local import Local
from robo_memory.store.log import Log
from robo_memory.store.place import SIDE_FILES, Place, evict_planted, refuse_if_tracked
from robo_memory.store.projection import project
from robo_memory.store.store import Store


class Contents(NamedTuple):
    events: Sequence[Event]
    usage: Mapping[str, tuple[int, str | None]]  # by uid


Convert = Callable[[foreign.Tables], Contents]


def take_over(place: Place, convert: Convert, warn: Callable[[str], None], timeout: float) -> Store:
    """Convert the store and open it. Opening refuses a database that was not robo-cortex's."""
    refuse_if_tracked(place)
    if place.guard.is_planted(place):
        with files.explaining_errors(place.path):
            evict_planted(place, timeout)
        return Store(place, warn, timeout)
    if not files.can_write(place.path):
        return Store(place, warn, timeout, database=_in_memory(place, convert, timeout))
    with (
        files.explaining_errors(place.path),
        Journal(place.journal_path).locked(timeout),
        closing(Database.for_writing(place.path, timeout)) as database,
    ):
        # Another process may have done it while this one waited.
        if foreign.tool_of(database) == foreign.ROBO_CORTEX:
            backup = _back_up(database)
            _replace(database, place, convert)
            warn(f"{place.path} was migrated from robo-cortex; the original is kept as {backup}")
    return Store(place, warn, timeout)


def _in_memory(place: Place, convert: Convert, timeout: float) -> Database | None:
    with closing(Database.for_reading(place.path, timeout)) as original:
        if foreign.tool_of(original) != foreign.ROBO_CORTEX:
            return None
        contents = convert(foreign.tables_of(original, foreign.ROBO_CORTEX))
    database = Database.in_memory(place.path)
    with database.transaction():
        _fill(database, place, contents)
    return database


def _back_up(database: Database) -> str:
    temporary = f"{database.path}.robo-cortex.draft"
    for leftover in (temporary + suffix for suffix in ("", *SIDE_FILES)):
        with suppress(FileNotFoundError):
            os.remove(leftover)
    files.prepare(temporary)
    with closing(Database.for_writing(temporary, 0)) as copy:
        database.copy_into(copy)
    backup = files.unused_name(database.path, "robo-cortex")
    os.rename(temporary, backup)
    files.sync_folder(os.path.dirname(backup))
    return backup


def _replace(database: Database, place: Place, convert: Convert) -> None:
    with suppress(PermissionError):  # It may be another user's.
        os.chmod(place.path, 0o600)
    # A credential that is masked on the way must not stay in the freed pages.
    database.run("PRAGMA secure_delete = ON")
    with database.transaction():
        contents = convert(foreign.tables_of(database, foreign.ROBO_CORTEX))
        _drop_everything(database)
        _fill(database, place, contents)
    if not files.is_on_network(place.path):
        with suppress(BusyError):
            database.use_wal()


def _drop_everything(database: Database) -> None:
    # A virtual table goes first, and takes the tables that hold its data with it.
    for kind, name in database.rows(
        "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view')"
        " AND name NOT GLOB 'sqlite_*' ORDER BY rootpage"
    ):
        database.run(f"DROP {kind} IF EXISTS {foreign.quoted(name)}")


def _fill(database: Database, place: Place, contents: Contents) -> None:
    schema.upgrade(database, 0)
    log = Log(database, FIRST_NUMBER[place.scope])
    added = log.add(contents.events)
    project(database, list(log.histories(event.uid for event in added).values()))
    Local(database).adopt_usage(contents.usage)
