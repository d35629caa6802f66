"""Writes each mechanism's table of labels into its page, from [source] in its models.toml."""

import re
from itertools import groupby
from pathlib import Path

from pgspec.base.files import read_text, rewrite_text
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project
from pgspec.project.source_map import SourceMap, load_source_map

DOCS = Path(__file__).resolve().parent
TABLE = re.compile(r"^\| File \| Functions and labels.*\n(\|.*\n)*", re.M)


def table(source: SourceMap) -> str:
    rows = [f"| File | Functions and labels, at {source.commit} |", "| --- | --- |"]
    for file, functions in groupby(source.functions, key=lambda function: function.file):
        cell = " ".join(f"`{function.name}`: {', '.join(function.labels)}." for function in functions)
        rows.append(f"| {Path(file).name} | {cell} |")
    return "".join(f"{row}\n" for row in rows)


if __name__ == "__main__":
    for source in filter(None, map(load_source_map, Catalogue(Project(DOCS.parent)).mechanisms())):
        page = DOCS / f"{source.mechanism.name}.md"
        rewrite_text(page, TABLE.sub(table(source), read_text(page)))
