"""How each kind of generator above the engines is saved and loaded. See `_files/kinds.py`.

A module here imports our drop-in only to load one, so saving a host's own generator patches
nothing. That is why these modules stand beside the drop-ins' packages and not inside them.
"""
