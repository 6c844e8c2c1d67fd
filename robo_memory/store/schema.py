"""Schema versions, and the atomic step from any of them to the current one."""

import os

from robo_memory.errors import ForeignStoreError, StoreError
from robo_memory.store.database import Database

APPLICATION_ID = int.from_bytes(b"roco")
# Version N is reached by running schema_N.sql. robo-cortex has used the numbers below 10.
VERSIONS = (10, 11)
_MEANINGLESS_BEFORE_11 = """kind IN ('served', 'expired')
    OR instr(payload, '"expires_at"') OR instr(payload, '"provisional"')"""


def current_version() -> int:
    return VERSIONS[-1]


def version_of(database: Database) -> int:
    """0 for an empty database. Anything that this release cannot read is refused."""
    ((version, application, tables),) = database.rows(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    )
    if version > current_version():
        raise StoreError(
            f"{database.path} was written by a newer roco (schema {version})",
            "upgrade roco; the store has not been touched",
        )
    if tables and application != APPLICATION_ID:
        raise ForeignStoreError(
            f"{database.path} is not a roco store", "move it away; it has not been touched"
        )
    return int(version)


def migrate(database: Database) -> None:
    """Call inside a transaction, which makes all the steps one."""
    upgrade(database, version_of(database))


def upgrade(database: Database, found: int) -> None:
    for version in VERSIONS:
        if version > found:
            database.run_script(_script(version))
            database.run(f"PRAGMA user_version = {version}")
            database.run(f"PRAGMA application_id = {APPLICATION_ID}")
    if found == 10:
        _fold_again(database, _MEANINGLESS_BEFORE_11)


def _fold_again(database: Database, condition: str) -> None:
    """An earlier release kept what teammates wrote with a later one, but could not read it."""
    from robo_memory.store.log import Log
    from robo_memory.store.projection import project

    uids = database.column(f"SELECT DISTINCT uid FROM event WHERE {condition}")
    project(database, list(Log(database, 1).histories(uids).values()))


def _script(version: int) -> str:
    path = os.path.join(os.path.dirname(__file__), f"schema_{version}.sql")
    with open(path, encoding="utf-8") as file:
        return file.read()
