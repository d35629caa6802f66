"""The docs against the product."""

import re

import click
import pytest
from conftest import CATALOGUE, ROOT

from docs.tables import table
from pgspec.cli import pgspec
from pgspec.project.source_map import load_source_map

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


@pytest.mark.parametrize("name", dict(commands(pgspec)))
def test_every_command_and_option_is_in_the_reference(name):
    page, command = (ROOT / "docs/commands.md").read_text(), dict(commands(pgspec))[name]
    assert re.search(rf"^\| (`[^`]*`, )*`{name}\b", page, re.M)
    for option in command.params:
        if isinstance(option, click.Option):
            assert any(re.search(rf"[` \[]{flag}[` \]]", page) for flag in option.opts), option.opts
            assert option.help, option.opts


def test_every_command_that_the_docs_give_has_those_options():
    known = {
        name: {flag for parameter in command.params for flag in parameter.opts}
        for name, command in commands(pgspec)
    }
    for page in PAGES:
        for line in re.findall(r"(?:^|`|&& )pgspec ([a-z][^`#&|\n]*)", page.read_text(), re.M):
            if name := next((name for name in known if f"{line} ".startswith(f"{name} ")), None):
                flags = re.findall(r" (--?[a-z][\w-]*)", re.sub(r"'.*?'|\".*?\"| -- .*", "", line))
                assert set(flags) <= known[name], f"{page.name}: {line}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_no_page_has_the_marks_of_a_merge():
    assert [page.name for page in PAGES if re.search(r"^(<{7}|>{7}) ", page.read_text(), re.M)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("mechanism", CATALOGUE.mechanisms(), ids=lambda mechanism: mechanism.name)
def test_the_table_of_labels_is_the_map(mechanism):
    """`python docs/tables.py` writes it."""
    source = load_source_map(mechanism)
    assert source.unknown_names == []
    assert table(source) in (ROOT / f"docs/{mechanism.name}.md").read_text()


@pytest.mark.parametrize("mechanism", CATALOGUE.mechanisms(), ids=lambda mechanism: mechanism.name)
def test_a_page_names_only_models_and_safeguards_that_exist(mechanism):
    names = re.findall(r"`([a-z]+(?:-[a-z0-9]+)+)`", (ROOT / f"docs/{mechanism.name}.md").read_text())
    known = {*mechanism.models, *mechanism.safeguards}
    assert [
        name for name in names if name not in known and f'"{name}"' not in mechanism.sources.algorithm.text
    ] == []
