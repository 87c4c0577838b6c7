import re

from tests.support.processes import ROOT


def documented(heading):
    """Return the block of Python in docs/oauth.md that begins with this comment."""
    manual = (ROOT / "docs" / "oauth.md").read_text()
    return re.search(rf"```python\n# {re.escape(heading)}\n(.*?)```", manual, re.DOTALL)[1]
