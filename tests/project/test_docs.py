"""Links in the manual lead somewhere."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("weights/*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for block in blocks(page) for span in block.children or ()]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = [text.content for start, text in pairwise(blocks(page)) if start.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    links = (urlsplit(span.attrs.get("href") or span.attrs.get("src") or "") for span in spans(page))
    for link in (link for link in links if not link.scheme):
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors(target)):
            yield link.geturl()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_picture_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (page := tmp_path / "page.md").write_text("# A `b`, c\n[1](#a-b-c) [2](page.md#d) ![3](e.png) [4](https://f)")
    assert list(broken_links(page)) == ["page.md#d", "e.png"]


@pytest.mark.parametrize("name", ["README.md", "glossary.md"])
def test_the_source_files_that_the_developers_pages_name_exist(name):
    code = [span.content for span in spans(ROOT / "docs/developers" / name) if span.type == "code_inline"]
    paths = [text for text in code if re.fullmatch(r"[\w/]+(/|\.py|\.json)", text)]
    folders = (ROOT, ROOT / "model_server", ROOT / "housediffusion_blender")
    assert paths
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []
