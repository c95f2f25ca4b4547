"""Every relative link and anchor in the repository's Markdown files resolves."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from command import ROOT
from markdown_it import MarkdownIt
from markdown_it.token import Token

BUILD_FOLDERS = {"target", "node_modules"}
HTML_TARGET = re.compile(r'\b(?:href|src)="([^"]*)"')


def pages(root: Path) -> Iterator[Path]:
    for folder, below, files in os.walk(root):
        below[:] = [it for it in below if it not in BUILD_FOLDERS and it[0] != "."]
        paths = (Path(folder, it) for it in files if it.endswith(".md"))
        # A crate's licence notices are a symbolic link to the root's.
        yield from (it for it in paths if not it.is_symlink())


def tokens(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page: Path) -> Iterator[str]:
    """As GitHub derives them from the headings."""
    seen = Counter[str]()
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            words = "".join(it.content for it in heading.children or [])
            name = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def links(page: Path) -> Iterator[str]:
    for block in tokens(page):
        for token in block.children or [block]:
            if token.type in ("html_block", "html_inline"):
                yield from HTML_TARGET.findall(token.content)
            elif link := token.attrGet("href") or token.attrGet("src"):
                yield str(link)


def resolves(page: Path, link: str) -> bool:
    url = urlsplit(link)
    if url.scheme or url.netloc:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    if url.fragment and target.suffix == ".md" and target.exists():
        return unquote(url.fragment) in anchors(target)
    return target.exists()


def broken_links(root: Path) -> list[str]:
    return [
        f"{page.relative_to(root)}: {unquote(link)}"
        for page in pages(root)
        for link in links(page)
        if not resolves(page, link)
    ]


def test_every_link_resolves() -> None:
    assert ROOT / "README.md" in pages(ROOT)
    broken = broken_links(ROOT)
    assert not broken, "\n".join(broken)


def test_a_missing_file_or_heading_is_found(tmp_path: Path) -> None:
    text = (
        "# One user's `data`\n# 설치\n# 설치\n```\n# code\n[skipped](no.md)\n```\n"
        "[a](#one-users-data) [b](a.md#설치-1) [c](#code) [d](b.md#x) ![e](e.png)\n"
        '<img src="f.png">'
    )
    (tmp_path / "a.md").write_text(text, "utf-8")
    missing = ["#code", "b.md#x", "e.png", "f.png"]
    assert broken_links(tmp_path) == [f"a.md: {it}" for it in missing]
