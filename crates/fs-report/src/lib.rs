//! Selection and study results as HTML, SVG, CSV and LaTeX.
