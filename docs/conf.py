"""Sphinx's settings. The manual is built from the installed xotwist and the Markdown here."""

import xotwist

project, release, copyright = "xotwist", xotwist.__version__, "the xotwist authors"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme, html_title, html_show_copyright = "furo", f"xotwist {release}", False

myst_heading_anchors = 3
highlight_language = "text"
default_role = "literal"  # docstrings mark code with single backticks, as Markdown does
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # they are unions of many kinds, which the docstrings put into words
autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False
