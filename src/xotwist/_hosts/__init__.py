"""A folder for each host: a library whose numbers we reproduce. Its host.py defines HOST."""
