"""Writes the files in this folder with the libraries that people write such files with.

It needs pandas, polars, pyarrow, openpyxl, xlwt and odfpy.
"""

import datetime as dt
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import polars as pl
import xlwt
from odf import opendocument, table, text

HERE = Path(__file__).resolve().parent
ROWS = range(24)

# The third row of the data is hidden, as is the last column, and each site is one merged cell.
SHEET: list[list[Any]] = [["site", "dose", "sick", "helper"]] + [
    [["north", "south"][row // 3] if row % 3 == 0 else None, row * row / 8, row % 2, row % 3]
    for row in range(6)
]


def visits() -> dict[str, list[Any]]:
    return {
        "seen": [dt.date(2024, 3, 1) + dt.timedelta(days=row * 5 % 24) for row in ROWS],
        "age": [30 + row * 7 % 31 for row in ROWS],
        "visits": [None if row == 2 else row % 4 for row in ROWS],
        "dose": [None if row == 5 else row * 11 % 13 / 10 for row in ROWS],
        "ward": [None if row == 7 else ["south", "north", "east"][row % 3] for row in ROWS],
        "note": [["mild", "severe"][row % 5 == 0] for row in ROWS],
        "insured": [row % 3 == 1 for row in ROWS],
        "sick": [int(row % 4 == 0) for row in ROWS],
    }


def frames() -> None:
    frame = pd.DataFrame(visits()).astype({"visits": "Int64", "dose": "float32", "age": "int16"})
    frame["ward"] = pd.Categorical(frame["ward"], ["south", "north", "east", "unused"])
    frame.to_csv(HERE / "visits.csv", index=False)
    frame.to_parquet(HERE / "pandas.parquet", row_group_size=10)
    frame.to_feather(HERE / "pandas.feather")
    frame.set_index(pd.Index([row % 2 for row in ROWS], name="half")).to_parquet(
        HERE / "pandas-index.parquet", compression="gzip"
    )
    other = pl.DataFrame(visits()).cast({"ward": pl.Categorical, "dose": pl.Float32})
    other.write_parquet(HERE / "polars.parquet")
    other.write_ipc_stream(HERE / "polars.arrows", compression="zstd")
    pl.DataFrame(
        {
            "at": [dt.datetime(2024, 3, 1, row, 0, 0, 250_000, dt.UTC) for row in ROWS],
            "fee": [Decimal(row * 37 % 100) / 4 for row in ROWS],
            "tags": [["a"] * (row % 3) for row in ROWS],
            "sick": [row % 4 == 0 for row in ROWS],
        }
    ).write_parquet(HERE / "nested.parquet")


def old_workbook() -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, cells in enumerate(SHEET):
        for column, value in enumerate(cells):
            if row > 0 and column == 0 and value:
                sheet.write_merge(row, row + 2, 0, 0, value)
            elif value is not None:
                sheet.write(row, column, value)
    sheet.col(3).hidden = sheet.row(3).hidden = True
    book.save(HERE / "sites.xls")


def open_document() -> None:
    sheet = table.Table(name="Sheet1")
    sheet.addElement(table.TableColumn(numbercolumnsrepeated=3))
    sheet.addElement(table.TableColumn(visibility="collapse"))
    for row, values in enumerate(SHEET):
        line = table.TableRow(visibility="collapse" if row == 3 else "visible")
        for value in values:
            if value is None:
                cell = table.CoveredTableCell()
            elif isinstance(value, str):
                cell = table.TableCell(valuetype="string", numberrowsspanned=3 if row else 1)
                cell.addElement(text.P(text=value))
            else:
                cell = table.TableCell(valuetype="float", value=value)
            line.addElement(cell)
        sheet.addElement(line)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.save(HERE / "sites.ods")


def openpyxl_workbooks() -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for values in SHEET:
        sheet.append(values)
    sheet.merge_cells("A2:A4")
    sheet.merge_cells("A5:A7")
    sheet.column_dimensions["D"].hidden = sheet.row_dimensions[4].hidden = True
    book.save(HERE / "sites.xlsx")
    sheet["B3"] = "=B2*2"
    book.save(HERE / "uncalculated.xlsx")


if __name__ == "__main__":
    frames()
    old_workbook()
    open_document()
    openpyxl_workbooks()
