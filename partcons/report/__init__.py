"""Figures, tables and the page, made from the stored results alone."""
