"""The manual's Markdown pages: their HTML, their headings, and a search of them all. It needs no Qt."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from workbench.core.resources import RESOURCES

FOLDER = RESOURCES / "manual" if (RESOURCES / "manual").is_dir() else RESOURCES.parent.parent / "docs"
"""A wheel carries a checkout's `docs` among its resources."""
CONTENTS = "README.md"
LONGEST = 40_000
"""Letters. To lay out more at once would hold the window up."""
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
HEADING_OR_CODE = re.compile(r"^```.*?^```|^#+ ([^\n]+)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Section:
    page: str
    heading: str
    source: str

    @cached_property
    def words(self) -> str:
        return " ".join(re.sub("[`*]", "", self.source).lower().split())

    @property
    def address(self) -> str:
        return f"{self.page}#{anchor(self.heading)}"


def anchor(heading: str) -> str:
    """A heading's name in a link, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@cache
def names() -> list[str]:
    return sorted(file.relative_to(FOLDER).as_posix() for file in FOLDER.rglob("*.md"))


def text(page: str) -> str:
    return (FOLDER / page).read_text(encoding="utf-8")


@cache
def sections(page: str) -> list[Section]:
    whole = text(page)
    starts = [found for found in HEADING_OR_CODE.finditer(whole) if found[1]]
    ends = [*(found.start() for found in starts[1:]), len(whole)]
    return [
        Section(page, found[1].replace("`", ""), whole[found.start() : end])
        for found, end in zip(starts, ends, strict=True)
    ]


def title(page: str) -> str:
    return sections(page)[0].heading


def headings(page: str) -> list[str]:
    return [anchor(section.heading) for section in sections(page)]


def contents() -> list[tuple[str, list[str]]]:
    """The parts of the manual and their pages, as its first page lists them."""
    parts = re.split(r"^## (.*)", text(CONTENTS), flags=re.MULTILINE)[1:]
    return [(name, re.findall(r"\]\((\S+?\.md)\)", body)) for name, body in zip(parts[::2], parts[1::2], strict=True)]


def search(query: str) -> list[Section]:
    """The sections that hold every word: first those with them in the heading, then those that use them most."""
    words = query.lower().split()
    found = [each for page in names() for each in sections(page) if all(word in each.words for word in words)]

    def rank(section: Section) -> tuple[int, int]:
        return -sum(word in section.heading.lower() for word in words), -sum(map(section.words.count, words))

    return sorted(found, key=rank)


def is_long(page: str) -> bool:
    return page in names() and len(text(page)) > LONGEST


def html(page: str, part: str = "") -> str:
    """In the HTML that Qt understands. Of a long page, only the section with the anchor `part`, or else the first."""
    source = text(page)
    if is_long(page):
        first, *rest = sections(page)
        chosen = [f"[{first.heading}](/{page})\n\n{each.source}" for each in rest if anchor(each.heading) == part]
        source = "".join(chosen) or first.source
    tokens = MARKDOWN.parse(source)
    for number, token in enumerate(tokens):
        if token.type == "heading_open" and (inside := tokens[number + 1]).children:
            inside.children.insert(0, Token("html_inline", "", 0, content=f'<a name="{anchor(inside.content)}"></a>'))
        elif token.type == "table_open":
            token.attrSet("width", "100%")
            _make_room(list(takewhile(lambda each: each.type != "table_close", tokens[number:])))
    made = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    made = re.sub(r"<pre><code[^>]*>", '<table width="100%"><tr><td class="code"><pre>', made)
    return made.replace("\n</code></pre>", "</pre></td></tr></table>")


def _make_room(table: list[Token]) -> None:
    """Qt shares the width about equally, which would squeeze a last column of sentences beside columns of words."""
    heads = [token for token in table if token.type == "th_open"]
    cells = [len(token.content) for token in table if token.type == "inline"]
    if len(heads) > 3 and sum(cells[len(heads) - 1 :: len(heads)]) > sum(cells) / 2:
        heads[-1].attrSet("width", "42%")
