"""The manual's links lead somewhere, and its pictures are those that the script makes."""

import re

import pytest

from tests.support import TESTS

ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """Each as the file that it names, and the heading within it, if any."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_its_file_and_heading(page):
    broken = [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_is_linked_and_every_picture_is_both_made_and_shown():
    linked = {file for page in PAGES for file, _ in links(page)}
    made = set(re.findall(r'yield "(.*)"', (TESTS / "screenshots.py").read_text(encoding="utf-8")))
    assert set(PAGES[1:]) <= linked
    assert made == {file.stem for file in linked if file.suffix == ".png"}
    assert made == {file.stem for file in (ROOT / "docs" / "images").iterdir()}
