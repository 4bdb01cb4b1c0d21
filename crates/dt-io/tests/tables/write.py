"""Writes small tables as other programs do. Run it in this folder."""

from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

frame = pd.read_csv("table.csv", parse_dates=["day", "seen"])
frame["day"] = frame["day"].dt.date

for codec in ("snappy", "gzip", "brotli", "lz4"):
    frame.to_parquet(f"pandas-{codec}.parquet", compression=codec, row_group_size=3)
indexed = frame.astype({"city": "category", "seen": "datetime64[ns]"}).set_axis([7, 3, 9, 1])
indexed.to_parquet("pandas-indexed.parquet")
frame.to_parquet("int96.parquet", use_deprecated_int96_timestamps=True)
pl.read_csv("table.csv", try_parse_dates=True).write_parquet("polars-zstd.parquet")
duckdb.sql(
    """copy (select [1, 2] as nested, * replace (price::decimal(30, 3) as price,
    count::uinteger as count) from 'table.csv') to 'duckdb.parquet'"""
)

book = openpyxl.Workbook()
sheet = book.create_sheet("Sales", 0)
sheet.append([None, "Sales in spring"])
sheet.append([])
for row in [list(frame.columns), *frame.astype(object).to_numpy().tolist()]:
    sheet.append([None, *(None if pd.isna(value) else value for value in row)])
book["Sheet"]["XFD1048576"] = "far"
book.save(Path("book.xlsx"))

# Values of the rarer types. The tests state what each must be read as.
seconds = [-90, 0, 3600, 200_000]
waits = {unit: pd.to_timedelta(seconds, unit="s").as_unit(unit) for unit in ("s", "ms", "us", "ns")}
pd.DataFrame({**waits, "y": list("abab")}).to_parquet("durations-pandas.parquet")
pl.from_pandas(pd.DataFrame({**waits, "y": list("abab")})).write_parquet("durations-polars.parquet")
duckdb.sql(
    """copy (select interval '1 month 2 days 3.5 seconds' as wait, 'a' as y)
    to 'interval.parquet'"""
)
numbers = {
    "half": pa.array(np.array([-1.5, 65504], dtype="f2")),
    "wide": pa.array([Decimal("-2.1"), Decimal("1e30")], pa.decimal256(76, 38)),
    "whole": pa.array([Decimal(-7), Decimal("1e60")], pa.decimal256(76, 0)),
    "day": [date.min, date.max],
    "double": [0.5, 3.5],
    "y": ["a", "b"],
}
pq.write_table(
    pa.table(numbers),
    "checked.parquet",
    write_page_checksum=True,
    write_statistics=False,
    compression="none",
)
index = pd.MultiIndex.from_arrays([[5, 5], [8, 9], [1, 2]], names=[None, "id", None])
pd.DataFrame({"x": [0, 1], "y": ["a", "b"]}, index=index).to_parquet("index-levels.parquet")
kinds = pd.DataFrame({"deck": [2, 10], "y": [100, 500]}, dtype="category")
for unit in "DMQ":
    kinds.insert(1, unit, pd.PeriodIndex(["1969-10-01", "2024-04-01"], freq=unit))
kinds.to_parquet("categories.parquet")
pd.DataFrame({"x": [0, 1], "y": ["a", "b"]}).to_csv("table.csv.zip", index=False)

body = ["A4:A5", "B5:C5", "D4:D5", "A6:A8", "B6:B7", "C6:C7", "D6:D7"]
sheets: dict[str, tuple[list[list[object]], list[str]]] = {
    "times": (
        [
            ["wait", "day", "y"],
            [timedelta(seconds=-90), date.min, "a"],
            [timedelta(0), date(1900, 1, 1), "b"],
            [timedelta(hours=1), date(1900, 3, 1), "a"],
            [timedelta(seconds=200_000), date.max, "b"],
        ],
        [],
    ),
    "merged": (
        [
            ["Sales by region"],
            ["region", "Quarter", None, "y"],
            [None, "q1", "q2"],
            ["north", 1, 2, "a"],
            [None, 3],
            ["south", 4, 5, "b"],
            [],
            [None, 6, None, "b"],
            ["Source: the ledger"],
        ],
        ["A1:D1", "A2:A3", "B2:C2", "D2:D3", *body, "A9:D9"],
    ),
    "one column": ([["region"], ["north"], [], ["south"]], ["A2:A3", "A4:A5"]),
}
book = openpyxl.Workbook()
for name, (rows, merged) in sheets.items():
    sheet = book.create_sheet(name)
    for cells in rows:
        sheet.append(cells)
    for span in merged:
        sheet.merge_cells(span)
book.save(Path("cells.xlsx"))
