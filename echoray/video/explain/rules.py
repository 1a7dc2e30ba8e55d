"""The clinical rules of the attributes, as `assets/narration/rules.yaml` describes them."""

import yaml
from pydantic import BaseModel

from echoray.config import ASSETS

FILE = ASSETS / "narration" / "rules.yaml"


class Scale(BaseModel):
    labels: tuple[str, str]
    quantiles: tuple[float, float]
    nearest: tuple[float, float]
    slack: float = 0
    when_failing: float | None = None
    of_normal_hearts: bool = False
    of_picture: bool = False

    @property
    def direction(self) -> int:
        return 1 if self.quantiles[0] > 0.5 else -1

    def is_beyond(self, value: float, limit: float, near: bool = False) -> bool:
        return self.direction * (value - limit) > -self.slack * near


class Motion(BaseModel):
    normal_ef: float
    global_ef: float
    global_share: float
    weak_wall: float
    spared_wall: float
    slack: float
    weak_ef: float
    weak_share: float
    still_share: float
    still_gap: float
    narrowing_share: float


class Rules(BaseModel):
    scales: dict[str, Scale]
    share_of_beats: float
    motion: Motion


RULES = Rules.model_validate(yaml.safe_load(FILE.read_bytes()))
SCALES, MOTION = RULES.scales, RULES.motion
