shop:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: shop.duckdb
