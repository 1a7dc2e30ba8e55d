"""The network that takes a second look at a beat's two extremes, in a window aligned with the ventricle.

It decodes twice as finely as the first network, and learns from masks as well, so the two err differently.
"""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torchvision.models.resnet import BasicBlock

from echoray.video.contour.geometry import POINTS
from echoray.video.contour.window import ALIGNED_SIZE
from echoray.video.network import (
    FEATURES,
    ContourNetwork,
    Encoder,
    Exchange,
    Pairing,
    PictureNetwork,
    RingGraph,
    cell_centres,
    standardised,
)

_GRID = ALIGNED_SIZE // 4
_CELL_FEATURES = FEATURES // 2
_MASKS = 3  # cavity, atrium and myocardium


def _convolution(before: int, after: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(before, after, 3, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU())


class _Pyramid(Encoder):
    """The encoder with a narrow third stage, and a way back up to a quarter of the picture's size."""

    def __init__(self) -> None:
        super().__init__()
        self.layer3 = nn.Sequential(_convolution(128, 128, stride=2), BasicBlock(128, 128))
        self.coarse, self.fine = nn.Conv2d(128, FEATURES, 1), nn.Conv2d(128, FEATURES, 1)
        self.finest = nn.Conv2d(64, _CELL_FEATURES, 1)
        self.fuse = nn.ModuleList(_convolution(each, _CELL_FEATURES) for each in (FEATURES, _CELL_FEATURES))
        self.doubled = nn.Upsample(scale_factor=2)
        # The first layer has found its edges already, and its gradients are dear.
        for module in (self.conv1, self.bn1):
            module.requires_grad_(False)

    def forward(self, pictures: Tensor, exchanges: Sequence[Exchange]) -> Tensor:  # type: ignore[override]
        early, late = exchanges
        finest = early(self.layer1(self.stem(pictures)))
        fine = late(self.layer2(finest))
        fused = self.fuse[0](self.fine(fine) + self.doubled(self.coarse(self.layer3(fine))))
        return self.fuse[1](self.finest(finest) + self.doubled(fused))


class SecondNetwork(PictureNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = _Pyramid()
        self.pairing = Pairing()
        self.heatmaps = nn.Linear(_CELL_FEATURES, 2 * POINTS, bias=False)
        self.widen = nn.Linear(_CELL_FEATURES, FEATURES)
        self.graph, self.atrium_graph = RingGraph(), RingGraph()
        self.masks = nn.Linear(_CELL_FEATURES, _MASKS * 4)
        self.register_buffer("cells", cell_centres(_GRID), persistent=False)

    @classmethod
    def after(cls, first: ContourNetwork) -> Self:
        """An untrained network that starts from the first one's early stages."""
        network = cls()
        for name in ("conv1", "bn1", "layer1", "layer2"):
            getattr(network.encoder, name).load_state_dict(getattr(first.encoder, name).state_dict())
        network.pairing.stages.load_state_dict(first.pairing.stages.state_dict())
        return network

    def forward(self, pictures: Tensor, partners: Tensor | None = None) -> tuple[Tensor, ...]:
        """uint8 [N, 112, 112] to the ventricle's points and errors and the atrium's, as the first network's.

        Training pairs neighbouring rows, and also gets both chambers' points before refinement and the masks'
        logits, [N, 3, 56, 56].
        """
        if partners is None:
            partners = torch.arange(len(pictures), device=pictures.device) ^ 1
        fused = self.encoder(standardised(pictures), self.pairing.exchanges(partners))
        with torch.autocast(pictures.device.type, enabled=False):
            cells = fused.float().permute(0, 2, 3, 1).flatten(1, 2)
            weights = (self.heatmaps.weight @ cells.transpose(1, 2)).softmax(dim=-1)
            proposed, proposed_atria = (weights @ self.cells).split(POINTS, dim=1)
            nodes, atrium_nodes = self.widen(weights @ cells).split(POINTS, dim=1)
            ventricle = self.graph(self.pairing(nodes, proposed, partners), proposed)
            outputs = *ventricle, *self.atrium_graph(atrium_nodes, proposed_atria)
            if not self.training:
                return outputs
            masks = self.masks(cells).transpose(1, 2).unflatten(2, (_GRID, _GRID))
            return *outputs, proposed, proposed_atria, nn.functional.pixel_shuffle(masks, 2)
