import re

from generate import reference
from support import PROJECT


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text() == reference.page(), (
        "run: python3 -m tests.generate.reference"
    )
    assert "| None |" not in reference.page()


def test_the_readme_lists_every_page_and_links_resolve():
    pages = {str(path.relative_to(PROJECT)) for path in PROJECT.glob("docs/**/*.md")}
    assert pages <= set(re.findall(r"\]\((docs/[^)#]+)", (PROJECT / "README.md").read_text()))
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
