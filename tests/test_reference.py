import runpy
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def test_the_reference_is_what_the_docstrings_now_say():
    page = runpy.run_path(str(DOCS / "make_reference.py"))["page"]()
    is_current = (DOCS / "reference.md").read_text("utf-8") == page
    assert is_current, "run python docs/make_reference.py"
