"""Times xotwist beside its peers, for `xotwist compare` and for the benchmark."""
