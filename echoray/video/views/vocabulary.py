"""What `assets/views.yaml` says of views."""

import re
from functools import cache

import yaml
from pydantic import BaseModel

from echoray.config import ASSETS
from echoray.video.views.naming import View


class Evidence(BaseModel):
    apical: float
    measured: dict[View, float]
    named: float
    mirrored: dict[View, float]
    changed_share: float
    changed: float


class _Words(BaseModel):
    description: str
    also: list[str]


class Vocabulary(BaseModel):
    evidence: Evidence
    views: dict[View, _Words]

    def view_called(self, label: str) -> View | None:
        """Whatever the label's case and punctuation."""
        for view, words in self.views.items():
            if _plain(label) in map(_plain, [view, *words.also]):
                return view
        return None


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.model_validate(yaml.load((ASSETS / "views.yaml").read_bytes(), yaml.CSafeLoader))


def _plain(label: str) -> str:
    return re.sub(r"[\W_]", "", label).lower()
