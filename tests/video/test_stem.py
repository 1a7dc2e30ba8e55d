import io

import numpy as np
import onnxruntime
import pytest
import torch
from onnxruntime import quantization

from echoray.video.training.stem import with_folded_stem


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_folded_stem_gives_the_same_numbers(tmp_path):
    torch.manual_seed(0)
    pictures, graph = torch.randn(3, 1, 96, 96), io.BytesIO()
    torch.onnx.export(torch.nn.Conv2d(1, 64, 7, 2, 3), (pictures,), graph, input_names=["x"], dynamo=False)
    (tmp_path / "full.onnx").write_bytes(graph.getvalue())

    class Calibration(list):
        def get_next(self):
            return self.pop() if self else None

    feed = {"x": pictures.numpy()}
    quantization.quantize_static(
        tmp_path / "full.onnx",
        tmp_path / "int8.onnx",
        Calibration([feed]),
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,
    )
    plain = (tmp_path / "int8.onnx").read_bytes()
    before, after = (
        onnxruntime.InferenceSession(each).run(None, feed)[0] for each in (plain, with_folded_stem(plain))
    )
    assert before.std() > 0.1
    assert np.array_equal(before, after)
