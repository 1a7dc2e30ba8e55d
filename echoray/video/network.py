"""The networks that look at one picture.

In the frame model, a CNN proposes each contour point, and a graph network over the contour refines it.
A frame may have a partner, the other extreme of its beat, whose features it then sees beside its own.
"""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import Self

import safetensors.torch
import torch
from torch import Tensor, nn
from torchvision.models import resnet18

from echoray.video.contour.geometry import POINTS
from echoray.video.contour.window import INPUT_SIZE, Pose

with warnings.catch_warnings(action="ignore", category=FutureWarning):  # it still calls torch.jit.script
    from torch_geometric.nn import DenseGraphConv

FEATURES = 96
NODE_FEATURES = 64
GRID = INPUT_SIZE // 8
TISSUES = 4  # background, cavity, myocardium and atrium
_ALONE_SHARE = 0.35
# Older formats lack these. As they start, they leave the ventricle's contour as it was.
_LATER_PARTS = ("pairing.", "tissues.", "atrium_")
_LARGE_KERNEL, _STEP = 30_000, ".step"

Exchange = Callable[[Tensor], Tensor]


class Encoder(nn.Module):
    """ResNet-18 for grey pictures, cut after its third stage. Its weights keep ResNet's names."""

    def __init__(self) -> None:
        super().__init__()
        resnet = resnet18()
        self.conv1 = nn.Conv2d(1, 64, 7, stride=2, padding=3, bias=False)
        self.bn1, self.maxpool = resnet.bn1, resnet.maxpool
        self.layer1, self.layer2, self.layer3 = resnet.layer1, resnet.layer2, resnet.layer3

    def forward(self, pictures: Tensor, exchanges: Sequence[Exchange] = ()) -> tuple[Tensor, Tensor]:
        """Features at an eighth and a sixteenth of the size. `exchanges` follow the first stages."""
        features = self.stem(pictures)
        for stage, exchange in zip_longest((self.layer1, self.layer2), exchanges):
            features = exchange(stage(features)) if exchange else stage(features)
        return features, self.layer3(features)

    def stem(self, pictures: Tensor) -> Tensor:
        return self.maxpool(self.bn1(self.conv1(pictures)).relu())

    def load_imagenet(self, weights: dict[str, Tensor]) -> None:
        grey = weights | {"conv1.weight": weights["conv1.weight"].sum(dim=1, keepdim=True)}
        self.load_state_dict({name: grey[name] for name in self.state_dict()})


class RingGraph(nn.Module):
    """Passes messages between neighbouring points, and across the cavity between facing ones."""

    def __init__(self) -> None:
        super().__init__()
        index = torch.arange(POINTS)
        adjacency = torch.zeros(POINTS, POINTS)
        for neighbour in (index - 2, index - 1, index + 1, index + 2, POINTS - 1 - index):
            adjacency[index, neighbour % POINTS] = 1
        self.register_buffer("adjacency", adjacency / adjacency.sum(dim=1, keepdim=True), persistent=False)
        self.embed = nn.Linear(FEATURES + 4, NODE_FEATURES)
        self.identity = nn.Parameter(torch.randn(POINTS, NODE_FEATURES) * 0.1)
        self.layers = nn.ModuleList(DenseGraphConv(NODE_FEATURES, NODE_FEATURES) for _ in range(3))
        self.out = nn.Linear(NODE_FEATURES, 3)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, features: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        bend = points - self.adjacency @ points
        nodes = self.embed(torch.cat([features, points, 10 * bend], dim=-1)) + self.identity
        for layer in self.layers:
            nodes = nodes + layer(nodes, self.adjacency).relu()
        out = self.out(nodes)
        return points + 0.05 * out[..., :2], (out[..., 2] - 3.5).exp()


class Pairing(nn.Module):
    """What a frame takes from its partner: image features twice, and then each point's."""

    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.ModuleList(nn.Conv2d(channels, channels, 1, bias=False) for channels in (64, 128))
        self.nodes = nn.Linear(FEATURES + 2, FEATURES)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def exchanges(self, partners: Tensor) -> list[Exchange]:
        return [partial(self._exchange, convolution, partners) for convolution in self.stages]

    def forward(self, features: Tensor, points: Tensor, partners: Tensor) -> Tensor:
        return features + self.nodes(
            torch.cat([features[partners], 10 * (points[partners] - points)], dim=-1)
        )

    @staticmethod
    def _exchange(convolution: nn.Module, partners: Tensor, features: Tensor) -> Tensor:
        # Indexing in the features' own layout, channels last, copies whole pictures.
        theirs = convolution(features).permute(0, 2, 3, 1).index_select(0, partners)
        return features + theirs.permute(0, 3, 1, 2)


class PictureNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()

    @classmethod
    def from_bytes(cls, weights: bytes) -> Self:
        network = cls()
        added = {name: value for name, value in network.state_dict().items() if name.startswith(_LATER_PARTS)}
        stored = safetensors.torch.load(weights)
        for name in [name for name, value in stored.items() if value.dtype == torch.int8]:
            stored[name] = stored[name] * stored.pop(name + _STEP)
        network.load_state_dict(added | stored)
        return network.eval()

    def to_bytes(self) -> bytes:
        """In FP16, but for the large kernels, which lose nothing in 8 bits and are most of the file."""
        stored = {}
        for name, value in self.state_dict().items():
            if value.ndim == 4 and value.numel() > _LARGE_KERNEL:
                step = stored[name + _STEP] = (
                    value.abs().amax(dim=(1, 2, 3), keepdim=True).clamp(min=1e-12) / 127
                )
                stored[name] = (value / step).round().to(torch.int8)
            else:
                stored[name] = value.half() if value.is_floating_point() else value
        return safetensors.torch.save({name: value.contiguous() for name, value in stored.items()})


class ContourNetwork(PictureNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.coarse = nn.Conv2d(256, FEATURES, 1)
        self.fine = nn.Conv2d(128, FEATURES, 1)
        self.fuse = nn.Sequential(
            nn.Conv2d(FEATURES, FEATURES, 3, padding=1, bias=False), nn.BatchNorm2d(FEATURES), nn.ReLU()
        )
        self.heatmaps = nn.Linear(FEATURES, POINTS)
        self.pairing = Pairing()
        self.graph = RingGraph()
        self.atrium_heatmaps = nn.Linear(FEATURES, POINTS)
        self.atrium_graph = RingGraph()
        self.tissues = nn.Linear(FEATURES, TISSUES * 4)
        self.view = nn.Linear(256, len(Pose))
        self.register_buffer("cells", cell_centres(GRID), persistent=False)

    def forward(self, pictures: Tensor, partners: Tensor | None = None) -> tuple[Tensor, ...]:
        """uint8 [N, 96, 96] to points [N, 41, 2], each point's expected error [N, 41], `Pose` logits, and the
        atrium's points and errors.

        Distances are in window coordinates, which run from -1 to 1. `partners` [N] holds row numbers, a
        row's own if it is alone. Training pairs neighbouring rows, most of the time, and also gets both chambers'
        points before refinement and logits [N, 4, 24, 24] of the tissues.
        """
        if partners is None:
            partners = torch.arange(len(pictures), device=pictures.device)
            if self.training:
                together = torch.rand(len(pictures) // 2, device=pictures.device) > _ALONE_SHARE
                partners = partners ^ together.repeat_interleave(2)
        fine, coarse = self.encoder(standardised(pictures), self.pairing.exchanges(partners))
        fused = self.fuse(self.fine(fine) + nn.functional.interpolate(self.coarse(coarse), scale_factor=2))
        # Half precision would round the coordinates by a third of a pixel.
        with torch.autocast(pictures.device.type, enabled=False):
            cells = fused.float().permute(0, 2, 3, 1).flatten(1, 2)
            weights = self.heatmaps(cells).transpose(1, 2).softmax(dim=-1)
            proposed = weights @ self.cells
            points, errors = self.graph(self.pairing(weights @ cells, proposed, partners), proposed)
            weights = self.atrium_heatmaps(cells).transpose(1, 2).softmax(dim=-1)
            proposed_atria = weights @ self.cells
            pose = self.view(coarse.float().mean(dim=(2, 3)))
            outputs = points, errors, pose, *self.atrium_graph(weights @ cells, proposed_atria)
            if not self.training:
                return outputs
            tissues = self.tissues(cells).transpose(1, 2).unflatten(2, (GRID, GRID))
            return *outputs, proposed, proposed_atria, nn.functional.pixel_shuffle(tissues, 2)


def cell_centres(grid: int) -> Tensor:
    """[grid * grid, 2], row by row, in window coordinates."""
    centres = (torch.arange(grid) + 0.5) / grid * 2 - 1
    return torch.cartesian_prod(centres, centres).flip(1)


def standardised(pictures: Tensor) -> Tensor:
    grey = pictures[:, None].float()
    grey = grey - grey.mean(dim=(2, 3), keepdim=True)
    grey = grey / (grey * grey).mean(dim=(2, 3), keepdim=True).add(4).sqrt()
    return grey.contiguous(memory_format=torch.channels_last)
