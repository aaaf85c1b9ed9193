"""GraphML (graphml.graphdrawing.org), which Gephi, Cytoscape, igraph and NetworkX load."""

from html import escape
from pathlib import Path

import polars as pl

from wordkin.exchange.exports.base import (
    EXPORTS,
    Export,
    ExportData,
    printable,
    spelled,
    write_lines,
)

_START = b"""<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="pos" for="node" attr.name="pos" attr.type="string"/>
<key id="count" for="node" attr.name="count" attr.type="long"/>
<key id="w" for="edge" attr.name="%s" attr.type="double"/>
<graph edgedefault="directed">
"""


@EXPORTS.register("graphml")
class GraphMl(Export):
    """A graph with an edge from each word to each of its neighbors."""

    suffixes = (".graphml",)

    def write(self, data: ExportData, path: Path) -> None:
        nodes = data.words.with_columns(spelled(data.words["word"], escape))
        with path.open("wb") as file:
            # Layouts and clusterings take a greater weight for a closer tie.
            file.write(_START % (b"distance" if data.thesaurus.is_distance else b"weight"))
            write_lines(
                file,
                nodes,
                *('<node id="n', pl.col("row"), '"><data key="label">', printable(pl.col("word"))),
                *('</data><data key="pos">', pl.col("pos")),
                *('</data><data key="count">', pl.col("count"), "</data></node>"),
            )
            write_lines(
                file,
                data.pairs,
                *('<edge source="n', pl.col("row"), '" target="n', pl.col("neighbor_row")),
                *('"><data key="w">', pl.col("score"), "</data></edge>"),
            )
            file.write(b"</graph>\n</graphml>\n")
