"""python -m xotwist."""
