"""One peer, from stored data to rules. Prints the number of rules.

    python -m benchmarks.peers PEER ALGORITHM FILE SUPPORT CONFIDENCE NEGATE

Each gets integer items, the quickest way in that it accepts, and no garbage collector. Imports
are local, so that no peer pays for what another needs.
"""

import gc
import sys
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

LISTS = """
with items as (select sku, (row_number() over () - 1)::int as item from order_lines group by sku)
select list(item) as items from order_lines join items using (sku) group by order_id
"""


def read_text(path, negate):
    baskets = map(str.split, path.read_text().splitlines())
    if not negate:
        return [list(map(int, basket)) for basket in baskets]
    baskets = list(baskets)
    items = sorted(set(chain.from_iterable(baskets)))
    # A set, as a negation that equals another item is left out.
    columns = {
        tuple((item in basket) == sign for basket in baskets)
        for item in items
        for sign in (True, False)
    }
    return [[i for i, held in enumerate(row) if held] for row in zip(*sorted(columns), strict=True)]


def read_table(path, query):
    import duckdb

    with duckdb.connect(path, read_only=True) as db:
        return db.sql(query).to_arrow_table()


def read_order_lines(path):
    """Every basket's items, end to end, and the offset at which each basket starts."""
    lists = read_table(path, LISTS)["items"].combine_chunks()
    return lists.values.to_numpy(), lists.offsets.to_numpy()


def negated(flags):
    import numpy as np

    present = np.column_stack([column.to_numpy() for column in flags.columns])
    return np.hstack([present, ~present])


def flag_lists(flags):
    import numpy as np

    columns = [2 * i + column.to_numpy().astype(np.uint8) for i, column in enumerate(flags.columns)]
    rows = np.column_stack(columns).astype(np.uint8)
    # A bytes object is a sequence of small integers, and far cheaper to make than a list.
    packed, width = rows.tobytes(), len(columns)
    return (packed[start : start + width] for start in range(0, len(packed), width))


def as_weighted_lists(path, negate):
    """pyfim takes a weight for each basket, so DuckDB can merge the identical rows for it."""
    merged = read_table(path, "select *, count(*) as weight from flags group by all")
    rows = map(tuple, flag_lists(merged.drop_columns("weight")))
    return dict(zip(rows, merged["weight"].to_pylist(), strict=True))


def as_lists(path, negate):
    if path.suffix != ".duckdb":
        return read_text(path, negate)
    import numpy as np

    if negate:
        return flag_lists(read_table(path, "from flags"))
    items, offsets = read_order_lines(path)
    # One Python integer for each item, not for each line.
    lines = np.arange(items.max() + 1).astype(object)[items].tolist()
    return [lines[start:end] for start, end in pairwise(offsets.tolist())]


def as_matrix(path, negate):
    """Dense for negated data, and sparse otherwise."""
    import numpy as np

    if path.suffix != ".duckdb":
        baskets = read_text(path, negate)
        items = np.fromiter(chain.from_iterable(baskets), np.int32)
        offsets = np.cumsum([0, *map(len, baskets)])
    elif negate:
        return negated(read_table(path, "from flags"))
    else:
        items, offsets = read_order_lines(path)
    if negate:
        matrix = np.zeros((len(offsets) - 1, items.max() + 1), bool)
        matrix[np.repeat(np.arange(len(matrix)), np.diff(offsets)), items] = True
        return matrix
    from scipy.sparse import csr_matrix

    matrix = csr_matrix((np.ones(len(items), bool), items, offsets), copy=True)
    matrix.sum_duplicates()
    return matrix


def pyfim(algorithm, path, support, confidence, negate, read=as_lists):
    import fim

    # Mode "o" is the usual support: that of both sides together.
    thresholds = {"supp": 100 * support, "conf": 100 * confidence, "mode": "o"}
    return getattr(fim, algorithm)(read(path, negate), target="r", report="ac", **thresholds)


def rusket(algorithm, path, support, confidence, negate):
    from rusket import association_rules, mine

    itemsets = mine(as_matrix(path, negate), support, use_colnames=False, method=algorithm)
    return association_rules(itemsets, min_threshold=confidence, return_metrics=["confidence"])


def mlxtend(algorithm, path, support, confidence, negate):
    import pandas as pd
    from mlxtend import frequent_patterns

    matrix = as_matrix(path, negate)
    if not negate:
        matrix = matrix[:, matrix.getnnz(axis=0) >= support * matrix.shape[0]].toarray()
    itemsets = getattr(frequent_patterns, algorithm)(pd.DataFrame(matrix, copy=False), support)
    return frequent_patterns.association_rules(
        itemsets, min_threshold=confidence, return_metrics=["confidence"]
    )


if __name__ == "__main__":
    gc.disable()
    peer, algorithm, file, support, confidence, negate = sys.argv[1:]
    merged = partial(pyfim, read=as_weighted_lists)
    run = {"pyfim": pyfim, "duckdb+pyfim": merged, "rusket": rusket, "mlxtend": mlxtend}[peer]
    print(len(run(algorithm, Path(file), float(support), float(confidence), negate == "all")))
