import re

import pytest

from tests.support.reference import ROOT

EXAMPLES = ROOT / "docs/examples"
needs_pyodide = pytest.mark.skipif(
    not (EXAMPLES / "node_modules/pyodide").exists(), reason="it needs `make clients`"
)


def read_examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
