"""Writes the Excel and MATLAB files that the readers are tested on. Run in this folder: python make.py"""

import datetime

import numpy as np
import openpyxl
import scipy.io
import scipy.sparse
import xlsxwriter
import xlwt

rows = [
    [None, "Expression, by patient"],
    [],
    [None, "id", "TP53", datetime.date(2024, 9, 2), "class"],
    [None, "007", 1.25, 5, "tumor"],
    [None, "008", "#N/A", 9, "normal"],
    [None, "011", 3.75, None, "tumor"],
    [None, "015", "0.001", 7, "normal"],
]

book = openpyxl.Workbook()
book.active.title = "About"
book.active.append(["A study of four patients"])
sheet = book.create_sheet("Data")
for row in rows:
    sheet.append(row)
book.save("book.xlsx")

old_book = xlwt.Workbook()
old_book.add_sheet("About").write(0, 0, "A study of four patients")
old_sheet = old_book.add_sheet("Data")
for i, row in enumerate(rows):
    for j, value in enumerate(row):
        shown_as = "yyyy-mm-dd" if isinstance(value, datetime.date) else "General"
        old_sheet.write(i, j, value, xlwt.easyxf(num_format_str=shown_as))
old_book.save("book.xls")

# Each id and class is merged down the patient's visits, and the title across the table.
book, old_book = openpyxl.Workbook(), xlwt.Workbook()
sheet, old_sheet = book.active, old_book.add_sheet("Data")
cells = [(0, 0, 1, 3, "Visits"), (1, 1, 1, 1, "patient"), (1, 1, 2, 2, "crp"), (1, 1, 3, 3, "class")]
cells += [(2, 4, 1, 1, "P1"), (2, 4, 3, 3, "relapse"), (5, 6, 1, 1, "P2"), (5, 6, 3, 3, "stable")]
cells += [(row, row, 2, 2, row + 0.5) for row in range(2, 7)]
for top, bottom, left, right, value in cells:
    sheet.cell(top + 1, left + 1, value)
    sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    old_sheet.write_merge(top, bottom, left, right, value)
book.save("merged.xlsx")
old_book.save("merged.xls")
sheet["C4"] = "=80/1.8^2"
book.save("formula.xlsx")

# XlsxWriter stores 0 for a result that it is not told, and xlwt an empty text.
for name, results in [("placeholders.xlsx", [0, 0]), ("results.xlsx", [0, 5])]:
    with xlsxwriter.Workbook(name) as new_book:
        new_sheet = new_book.add_worksheet()
        for i, row in enumerate([["a", "twice", "class"], [0, None, "u"], [2.5, None, "v"]]):
            new_sheet.write_row(i, 0, row)
        for i, result in enumerate(results, 1):
            new_sheet.write_formula(i, 1, f"=2*A{i + 1}", None, result)
old_sheet.write(2, 4, xlwt.Formula("2*C3"))
old_book.save("formula.xls")

x = np.arange(1, 13).reshape(4, 3) / 4
y = np.array([1, -1, 1, -1], dtype=np.int16)
scipy.io.savemat("samples-in-rows.mat", {"X": x, "Y": y, "about": "text"}, do_compression=False)
scipy.io.savemat("genes-in-rows.mat", {"fea": x.T, "gnd": y}, do_compression=True)

# An array of objects is saved as a cell array, and one of strings as a character matrix.
genes = np.array(["TP53", "MYC", "NF-κB"], dtype=object)
states = np.array(["tumor", "normal", "tumor", "normal"])
ids = np.array(["P1", "P2", "P3", "P4"], dtype=object)
scipy.io.savemat("cells.mat", {"values": x.T, "genes": genes, "ids": ids, "state": states.astype(object)})
scipy.io.savemat("structure.mat", {"study": {"X": x, "genes": genes, "ids": ids, "labels": states}})
scipy.io.savemat("unlabelled.mat", {"values": x.T, "genes": genes, "ids": ids})
scipy.io.savemat("sparse.mat", {"X": scipy.sparse.csc_array(np.triu(x)), "Y": y})
scipy.io.savemat("two-sides.mat", {"Xtrain": np.tile(x, 2), "Ytrain": y, "Ytest": np.tile([1, 2], 3)})
scipy.io.savemat("cube.mat", {"cube": np.ones((4, 3, 5)), "X": x, "Y": y})
