"""A faster first layer for an int8 graph, with the same results to the bit.

ONNX Runtime's quick kernels need four input channels. On one, a 7 by 7 convolution of stride 2 takes an eighth of
the network's time. It equals a 4 by 4 convolution over the picture's 2 by 2 blocks, taken as channels.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def with_folded_stem(graph: bytes) -> bytes:
    """`graph` is quantised, and its first convolution is ResNet's for grey pictures."""
    model = onnx.load_from_string(graph)
    nodes = model.graph.node
    makers = {name: node for node in nodes for name in node.output}
    stem = next(node for node in nodes if node.op_type == "Conv")

    stored = next(each for each in model.graph.initializer if each.name == makers[stem.input[1]].input[0])
    kernels = np.pad(numpy_helper.to_array(stored)[:, 0], [(0, 0), (1, 0), (1, 0)])
    folded = kernels.reshape(-1, 4, 2, 4, 2).transpose(0, 2, 4, 1, 3).reshape(-1, 4, 4, 4)
    stored.CopyFrom(numpy_helper.from_array(folded, stored.name))
    del stem.attribute[:]
    stem.attribute.append(helper.make_attribute("pads", [2, 2, 1, 1]))

    quantiser = makers[makers[stem.input[0]].input[0]]
    blocks = helper.make_node("SpaceToDepth", [quantiser.input[0]], ["blocks"], blocksize=2)
    quantiser.input[0] = "blocks"
    nodes.insert(list(nodes).index(quantiser), blocks)
    del model.graph.value_info[:]  # some of these shapes no longer hold
    return model.SerializeToString()
