"""From trained weights to a model folder's files."""

import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime import quantization

from echoray.video.model_folder import PictureModel
from echoray.video.network import PictureNetwork
from echoray.video.training.stem import with_folded_stem

Model = TypeVar("Model", bound=PictureModel)
_CALIBRATION_BATCHES = 24
_QUANTISED = ("/encoder/", "/coarse/", "/fine/", "/fuse/")
_LEVELS = 64  # each side of zero, under `reduce_range`


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, feeds: Iterator[dict[str, np.ndarray]]) -> None:
        self._feeds = feeds

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def export(kind: type[Model], network: PictureNetwork, batches: Any) -> Model:
    """Quantise the convolutions to int8, with their ranges taken from the first training batches."""
    model = kind(network.to_bytes(), b"", kind.formats[-1])
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, folded, int8 = (Path(folder, f"{name}.onnx") for name in ("full", "folded", "int8"))
        example = _feed(model, batches[0][0])
        torch.onnx.export(
            network.eval(),
            tuple(map(torch.from_numpy, example.values())),
            full,
            input_names=list(example),
            output_names=list(kind.outputs),
            dynamic_axes={name: {0: "batch"} for name in [*example, *kind.outputs]},
            dynamo=False,
        )
        quantization.quant_pre_process(full, folded, skip_symbolic_shape=True)
        graph = onnx.load(folded)
        convolutional = [node for node in graph.graph.node if node.name.startswith(_QUANTISED)]
        kernels = {node.input[1] for node in convolutional if node.op_type == "Conv"}
        for stored in graph.graph.initializer:
            if stored.name in kernels:
                stored.CopyFrom(numpy_helper.from_array(_rounded(numpy_helper.to_array(stored)), stored.name))
        onnx.save(graph, folded)
        quantization.quantize_static(
            folded,
            int8,
            _Calibration(_feed(model, batches[step][0]) for step in range(_CALIBRATION_BATCHES)),
            nodes_to_quantize=[node.name for node in convolutional],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on x86 CPUs without VNNI
            extra_options={"CalibMovingAverage": True},
        )
        return replace(model, int8_graph=with_folded_stem(int8.read_bytes()))


def _rounded(weights: np.ndarray) -> np.ndarray:
    """On the quantiser's grid, with each kernel's sum kept: neighbouring pixels are alike, so the errors cancel."""
    step = np.maximum(np.abs(weights).max(axis=(1, 2, 3), keepdims=True), 1e-12) / _LEVELS
    together = weights[0, 0].size if weights[0, 0].size > 1 else weights.shape[1]
    floors, fractions = np.divmod((weights / step).reshape(-1, together), 1)
    ranks = (-fractions).argsort(axis=1).argsort(axis=1)
    levels = floors + (ranks < fractions.sum(axis=1, keepdims=True).round())
    return levels.reshape(weights.shape) * step


def _feed(model: PictureModel, pictures: np.ndarray) -> dict[str, np.ndarray]:
    partners = {"partners": np.arange(len(pictures)) ^ 1} if model.takes_partners else {}
    return {"pictures": pictures, **partners}
