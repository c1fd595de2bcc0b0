"""Writes the Excel and MATLAB files that the readers are tested on. Run in this folder: python make.py"""

import datetime

import numpy as np
import openpyxl
import scipy.io

book = openpyxl.Workbook()
book.active.title = "About"
book.active.append(["A study of four patients"])
sheet = book.create_sheet("Data")
for row in [
    [None, "Expression, by patient"],
    [],
    [None, "id", "TP53", datetime.date(2024, 9, 2), "class"],
    [None, "007", 1.25, 5, "tumor"],
    [None, "008", "#N/A", 9, "normal"],
    [None, "011", 3.75, None, "tumor"],
    [None, "015", "0.001", 7, "normal"],
]:
    sheet.append(row)
book.save("book.xlsx")

x = np.arange(1, 13).reshape(4, 3) / 4
y = np.array([1, -1, 1, -1], dtype=np.int16)
scipy.io.savemat("samples-in-rows.mat", {"X": x, "Y": y, "about": "text"}, do_compression=False)
scipy.io.savemat("genes-in-rows.mat", {"fea": x.T, "gnd": y}, do_compression=True)
