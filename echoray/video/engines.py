"""Ways to run a picture model. The int8 one imports no PyTorch, which saves a CPU worker seconds."""

from collections.abc import Callable

import numpy as np

from echoray.config import Hardware
from echoray.video.contour.window import ALIGNED_SIZE
from echoray.video.model_folder import ContourModel, PictureModel, SecondModel

_Run = Callable[[dict[str, np.ndarray]], list[np.ndarray]]

# A CPU is fastest while a batch's activations stay in its cache. Even, so that no pair is parted.
_BATCH = {"cpu": 16, "cuda": 2048}


class Engine:
    def __init__(self, model: PictureModel, precision: str, hardware: Hardware) -> None:
        int8 = hardware.device == "cpu" and precision == "reduced"
        self._run = _int8(model, hardware) if int8 else _pytorch(model, precision, hardware)
        self._size, self._takes_partners = _BATCH[hardware.device], model.takes_partners
        self._second = None
        if isinstance(model, ContourModel) and model.second:
            self._second = Engine(SecondModel.unpacked(model.second), precision, hardware)

    def __call__(self, pictures: np.ndarray, pairs: int = 0) -> list[np.ndarray]:
        """uint8 [N, 96, 96] to the model's `answers`. The first `pairs` pairs of rows are partners.

        Pictures of `ALIGNED_SIZE` go to a contour model's second network, and get no answers if it has none.
        """
        if pictures.shape[-1] == ALIGNED_SIZE:
            return self._second._answers(pictures, pairs) if self._second else []
        return self._answers(pictures, pairs)

    def _answers(self, pictures: np.ndarray, pairs: int) -> list[np.ndarray]:
        parts = []
        for start in range(0, len(pictures), self._size):
            inputs = {"pictures": pictures[start : start + self._size]}
            if self._takes_partners:
                rows = np.arange(len(inputs["pictures"]))
                inputs["partners"] = rows ^ (start + rows < 2 * pairs)
            parts.append(self._run(inputs))
        return [np.concatenate(output) for output in zip(*parts, strict=True)]


def softmax(logits: np.ndarray) -> np.ndarray:
    """SciPy's would add its import to each worker's start."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _int8(model: PictureModel, hardware: Hardware) -> _Run:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = hardware.threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(model.int8_graph, options, providers=["CPUExecutionProvider"])
    return lambda inputs: session.run(list(model.answers), inputs)


def _pytorch(model: PictureModel, precision: str, hardware: Hardware) -> _Run:
    import torch

    from echoray.video.contour.second_network import SecondNetwork
    from echoray.video.network import ContourNetwork
    from echoray.video.views.network import view_network

    torch.set_num_threads(hardware.threads)
    loaders = {"view": view_network, "contour": ContourNetwork.from_bytes, "second": SecondNetwork.from_bytes}
    network = loaders[model.kind](model.weights).to(hardware.device, memory_format=torch.channels_last)

    def run(inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        with (
            torch.inference_mode(),
            torch.autocast(hardware.device, torch.half, enabled=precision == "reduced"),
        ):
            outputs = network(*(torch.from_numpy(array).to(hardware.device) for array in inputs.values()))
        return [output.cpu().numpy() for output in outputs[: len(model.answers)]]

    return run
