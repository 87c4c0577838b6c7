"""The configuration in docs/deployment.md, which is the one that these tests run."""

import re

from tests.support.processes import ROOT


def block(language, replacements):
    page = (ROOT / "docs/deployment.md").read_text()
    text = re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]
    assert all(old in text for old in replacements), text
    pattern = "|".join(map(re.escape, replacements))
    return re.sub(pattern, lambda match: replacements[match[0]], text)
