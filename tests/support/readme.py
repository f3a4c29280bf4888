"""The README's line for each language, which that language's suite runs."""

import re

from support.program import ROOT

V7 = r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


def first_id(language):
    """What comes first, such as an import, and the expression that gives a v7."""
    row = rf"^\| \[{re.escape(language)}\]\S* \| `(.*)` \| `(.*)` \|$"
    return re.search(row, (ROOT / "README.md").read_text(), re.M).groups()
