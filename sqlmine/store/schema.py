"""The two schemas in the user's file: sqlmine_store holds every run, sqlmine shows the latest."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.sql import Binding, build_select, list_parameters, load_query, parse_spliced
from sqlmine.store.database import ALIAS

# Increase it in a release that adds a table, view or column. Older stores are then migrated.
FORMAT_VERSION = 2
STORE_SCHEMA = "sqlmine_store"
VIEW_SCHEMA = "sqlmine"
# Each is a file in queries/store/tables/ that casts every column, and so declares its type.
# Its parameters are $run_id, $record and the tables of the pipeline's result.
TABLES = (
    "runs",
    "items",
    "item_counts",
    "literals",
    "closed_sets",
    "rules",
    "cpir_rules",
    "itemsets_of_interest",
    "substitutes",
    "item_pairs",
    "bundles",
    "trends",
    "findings",
)
# Each is a file in queries/store/views/, whose comments become those of the view and its columns.
# Its parameters are $run and $labels.
VIEWS = (
    "runs",
    "items",
    "closed_itemsets",
    "rules",
    "rule_items",
    "cpir_rules",
    "itemsets_of_interest",
    "substitutes",
    "item_pairs",
    "bundles",
    "trends",
    "findings",
)


@dataclass(frozen=True)
class StoreReader:
    """Builds queries that read a store of any format as if it had the current one."""

    # None in a view's definition, which must survive a renaming of the file.
    catalog: str | None = ALIAS
    # The tables that a store in an older format has. None for the current format.
    old_tables: frozenset[str] | None = None

    def select_table(self, name: str) -> exp.Table | exp.Query:
        table = get_stored_table(name, self.catalog)
        if self.old_tables is None:
            return table
        if name not in self.old_tables:
            return _select_no_rows(name)
        # The union puts NULL in each column that the old table lacks.
        text = "SELECT * FROM $no_rows UNION ALL BY NAME SELECT * FROM $old_rows"
        return build_select(text, no_rows=_select_no_rows(name), old_rows=table)

    def select_latest_run(self) -> exp.Subquery:
        runs = get_stored_table("runs", self.catalog)
        return build_select("SELECT max(run_id) FROM $runs", runs=runs).subquery(copy=False)

    def select_view(self, name: str, run: Binding) -> exp.Query:
        bindings = {"run": run, "labels": load_query("store/item_labels", run=run)}
        return self.load_query(f"store/views/{name}", bindings)

    def load_query(self, path: str, bindings: Mapping[str, Binding]) -> exp.Query:
        """Load a query file that reads sqlmine_store, with those of `bindings` that it takes."""
        tree = load_query(path, **{name: bindings[name] for name in list_parameters(path)})
        for table in list(tree.find_all(exp.Table)):
            if table.db != STORE_SCHEMA or table.catalog:
                continue
            rows = self.select_table(table.name)
            relation = rows.subquery(copy=False) if isinstance(rows, exp.Query) else rows
            relation.set("alias", exp.TableAlias(this=exp.to_identifier(table.alias_or_name)))
            table.replace(relation)
        return tree


def get_stored_table(name: str, catalog: str | None = ALIAS) -> exp.Table:
    return exp.table_(name, STORE_SCHEMA, catalog and exp.to_identifier(catalog, quoted=True))


def get_kept_source_table(run_id: int, catalog: str = ALIAS) -> exp.Table:
    return get_stored_table(f"source_{run_id}", catalog)


def list_column_types(name: str) -> dict[str, exp.DataType]:
    """Return the columns of a stored table in the current format."""
    path = f"store/tables/{name}"
    query = load_query(path, **dict.fromkeys(list_parameters(path), exp.table_("unused")))
    return {column.alias: column.this.args["to"] for column in parse_spliced(query).selects}


def _select_no_rows(name: str) -> exp.Query:
    types = list_column_types(name)
    columns = [exp.cast(exp.null(), kind).as_(column) for column, kind in types.items()]
    return exp.select(*columns, copy=False).limit(0, copy=False)


def build_create(
    kind: str, name: exp.Table, rows: exp.Query, *, replace: bool = False
) -> exp.Create:
    return exp.Create(this=name, kind=kind, expression=rows, replace=replace)


def build_comment(kind: str, subject: exp.Expr, text: str) -> exp.Comment:
    return exp.Comment(this=subject.copy(), kind=kind, expression=exp.convert(text))
