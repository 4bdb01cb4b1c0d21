"""Writes one small table again as other programs do. Run it in this folder."""

from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import polars as pl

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
