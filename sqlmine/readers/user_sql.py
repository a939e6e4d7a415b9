"""The SQL that the user writes: --query and --where."""

import sqlglot
from sqlglot import exp

from sqlmine.errors import InputError


def parse(option: str, sql: str, dialect: str) -> exp.Expr:
    try:
        statements = [tree for tree in sqlglot.parse(sql, read=dialect) if tree]
    except sqlglot.errors.SqlglotError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{option} is not valid SQL: {cause}") from error
    if len(statements) != 1 or statements[0].find(exp.DML, exp.DDL, exp.Into, exp.Command):
        raise InputError(f"{option} takes one piece of SQL that only reads.")
    return statements[0]


def parse_query(sql: str, dialect: str) -> exp.Query:
    tree = parse("--query", sql, dialect)
    if not isinstance(tree, exp.Query):
        raise InputError("--query takes a SELECT. To read a whole table, give --table.")
    return tree
