"""Saved generators. docs/files.md describes the formats.

`save.py` turns a generator into a record, which is a dict of JSON's values, and `load.py` turns a
record into a generator. A study is a record of several. `kinds.py` lists the kinds of generator.
`arrays.py` and `npz.py` add the arrays of an .npz file. Start from `save.py` or `load.py`. The
other modules each do one step for them.
"""
