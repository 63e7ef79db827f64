"""Random graphs from networkx."""

import networkx as nx

for graph in (
    nx.barabasi_albert_graph(20_000, 3, seed=1),
    nx.gnm_random_graph(20_000, 60_000, seed=1),
    nx.watts_strogatz_graph(20_000, 6, 0.3, seed=1),
):
    print(nx.degree_histogram(graph)[:20])
