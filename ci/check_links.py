"""Checks the relative links in Markdown files, and the manual pages that other files mention.

Run it through ci/check-links, from the checkout's root. Links to other sites are not checked.
"""

import functools
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

# The plugin gives each heading the same id that GitHub does.
MARKDOWN = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=6)
PAGE_MENTION = re.compile(r"\bdocs/[\w./-]+\.md\b(?:#[\w-]+)?")
WEB_ADDRESS = re.compile(r"\w://\S+")

Link = tuple[int, str]  # The line number and the destination.


class LinkCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.destinations: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.destinations += [value for name, value in attrs if name in ("href", "src") and value]


def repository_files() -> set[Path]:
    """Returns the files that git tracks or would add. A link to an ignored file is broken."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, text=True).split("\0")
    return {Path(name) for name in names if Path(name).is_file()}


@functools.cache
def parse(page: Path) -> list[Token]:
    return list(MARKDOWN.parse(page.read_text(encoding="utf-8")))


def markdown_links(page: Path) -> Iterator[Link]:
    """Yields each link and image, with the first line of its paragraph or table row."""
    line = 1
    for block in parse(page):
        line = block.map[0] + 1 if block.map else line
        # Rendering the block covers both Markdown links and links written in HTML.
        collector = LinkCollector()
        collector.feed(MARKDOWN.renderer.render([block], MARKDOWN.options, {}))
        for destination in collector.destinations:
            yield line, destination


def page_mentions(file: Path) -> Iterator[Link]:
    text = file.read_text(encoding="utf-8", errors="replace")
    for line, content in enumerate(text.split("\n"), start=1):
        for mention in PAGE_MENTION.findall(WEB_ADDRESS.sub("", content)):
            yield line, "/" + mention


def link_error(source: Path, destination: str, existing: set[Path]) -> str | None:
    """Returns why the link is broken, or None. A leading slash means the checkout's root."""
    url = urlsplit(destination)
    if url.scheme or url.netloc:
        return None
    path = unquote(url.path)
    folder = Path() if path.startswith("/") else source.parent
    target = Path(os.path.normpath(folder / path.lstrip("/"))) if path else source
    if target not in existing:
        return f"{target} is not in the repository"
    anchor = unquote(url.fragment)
    if anchor and target.suffix == ".md":
        headings = (token for token in parse(target) if token.type == "heading_open")
        if all(heading.attrGet("id") != anchor for heading in headings):
            return f"{target} has no heading for #{anchor}"
    return None


def main() -> int:
    files = repository_files()
    existing = files | {folder for file in files for folder in file.parents}
    errors = [
        f"{file}:{line}: {error}"
        for file in sorted(files)
        for line, destination in (markdown_links if file.suffix == ".md" else page_mentions)(file)
        if (error := link_error(file, destination, existing))
    ]
    for message in errors:
        print(message, file=sys.stderr)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
