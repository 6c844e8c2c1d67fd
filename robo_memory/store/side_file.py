"""A database of derived data beside the journal, which only its own commands open."""

import os

from robo_memory.errors import DamagedStoreError, StoreError
from robo_memory.store import files
from robo_memory.store.database import TIMEOUT_SECONDS, Database
from robo_memory.store.store import explaining_file_errors


def open_side_file(path: str, schema: str, version: int = 1) -> Database:
    """`schema` names the script beside this module that makes its tables."""
    with explaining_file_errors(path):
        if not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.close(files.open_private(path, os.O_WRONLY | os.O_CREAT))
        with open(os.path.join(os.path.dirname(__file__), schema), encoding="utf-8") as file:
            script = file.read()
    database = Database.for_writing(path, TIMEOUT_SECONDS)
    try:
        database.run("PRAGMA secure_delete = ON")
        if not _version_of(database, version):
            with database.transaction():
                if not _version_of(database, version):
                    database.run_script(script)
                    database.run(f"PRAGMA user_version = {version}")
    except StoreError as error:
        database.close()
        if isinstance(error, DamagedStoreError):
            error.hint = "delete it and harvest again; it holds no memories"
        raise
    return database


def _version_of(database: Database, newest: int) -> int:
    if (found := int(database.value("PRAGMA user_version"))) > newest:
        raise StoreError(f"{database.path} was written by a newer roco", "upgrade roco")
    return found
