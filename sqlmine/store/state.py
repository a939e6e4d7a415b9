"""The store's one-row table: its format version, its last run number and its last source."""

import json
from dataclasses import dataclass
from typing import Any

from sqlmine.engines.sql import load_query
from sqlmine.errors import InputError
from sqlmine.store.database import Catalog
from sqlmine.store.schema import (
    FORMAT_VERSION,
    STORE_SCHEMA,
    StoreReader,
    build_create,
    get_stored_table,
)


@dataclass(frozen=True)
class State:
    format_version: int = FORMAT_VERSION
    # Stays when its run is deleted, so that no number is used twice. At 0 there are no tables yet.
    last_run_id: int = 0
    last_source: dict[str, Any] | None = None

    @property
    def is_outdated(self) -> bool:
        return self.format_version < FORMAT_VERSION


def read_state(catalog: Catalog, *, to_write: bool = False) -> State | None:
    """Return None if the database has no store."""
    db = catalog.description
    schemas: dict[str, bool] = dict(
        catalog.execute(load_query("store/schemas", database=catalog.name))
    )
    if not schemas.get(STORE_SCHEMA):
        if schemas and to_write:
            raise InputError(
                f"{db} has a schema named {min(schemas)} that sqlmine did not create. Give this "
                f"file as the source, and store the rules elsewhere: sqlmine run {db} --db NEW"
            )
        return None
    [(row,)] = catalog.execute(StoreReader(catalog.name).load_query("store/state", {}))
    state = json.loads(row)
    if state["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{db} was written by a newer sqlmine, in format {state['format_version']}; this one "
            f"reads format {FORMAT_VERSION}. Upgrade sqlmine, or use another --db."
        )
    return State(**state)


def write_state(catalog: Catalog, state: State) -> None:
    row = load_query(
        "store/new_state",
        format_version=state.format_version,
        last_run_id=state.last_run_id,
        last_source=json.dumps(state.last_source),
    )
    table = get_stored_table("store_state", catalog.name)
    catalog.execute(build_create("TABLE", table, row, replace=True))
