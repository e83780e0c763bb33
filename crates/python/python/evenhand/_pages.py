"""Results that print as text and show as a page."""

from __future__ import annotations

import html
import json
from dataclasses import dataclass
from typing import Any


def framed(page: str) -> str:
    """A whole page inside a notebook's, with its style sheet kept to itself."""
    style = "width: 100%; height: 720px; border: 0"
    return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@dataclass(frozen=True, repr=False)
class Evaluation:
    """How a model does on rows with known classes, as ``evenhand evaluate`` reports it.

    Attributes
    ----------
    text, json, html : str
        What the command prints, what it prints with ``--json``, and the page of ``--report``.
    """

    text: str
    json: str
    html: str

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """Each metric's ``value``, and the ``low`` and ``high`` ends of its 95% interval."""
        return dict(json.loads(self.json)["metrics"])

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return framed(self.html)
