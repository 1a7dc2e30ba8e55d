"""The views, and their places among the view network's scores."""

from enum import StrEnum


class View(StrEnum):
    A4C = "a4c"
    A2C = "a2c"
    A3C = "a3c"
    A5C = "a5c"
    PLAX = "plax"
    SAX = "sax"
    SUBCOSTAL = "subcostal"
    M_MODE = "m_mode"
    OTHER = "other"


# The order of the view network's scores, and so part of its folder's format.
VIEWS = tuple(View)
APICAL = (View.A4C, View.A2C, View.A3C, View.A5C)
MEASURED = (View.A4C, View.A2C)
# From format 2, the scores of `VIEWS` are followed by those of `APICAL` in a mirror, and of a sector on its head.
UPSIDE_DOWN = len(VIEWS) + len(APICAL)
SCORES = UPSIDE_DOWN + 1


def score_index(view: View, mirrored: bool = False) -> int:
    return len(VIEWS) + APICAL.index(view) if mirrored and view in APICAL else VIEWS.index(view)


def either_way(*views: View) -> list[int]:
    """The places of these views and of their mirror images."""
    return sorted({score_index(view, mirrored) for view in views for mirrored in (False, True)})


# For each score, the place that it takes when the picture is flipped left to right.
_SWAPS = {score_index(view, way): score_index(view, not way) for view in APICAL for way in (False, True)}
IN_A_MIRROR = [_SWAPS.get(place, place) for place in range(SCORES)]
