"""Mines the order lines. The run is also stored, so `sqlmine explain` can read it later."""

import sqlmine


def model(dbt, session):
    order_lines = dbt.ref("order_lines")
    result = sqlmine.mine(db=session, query=order_lines.sql_query(), name="dbt", label="product")
    return result.rules
