"""Saved states: the checkpoint, the text formats, and the files that hold them."""
