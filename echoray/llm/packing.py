"""Many sequences end to end in one row, with no padding.

The model's linear layers see one long row. Only attention needs to know where each sequence ends, and
transformers lets us supply that function.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

ATTENTION = "echoray_packed"
# On a CPU two plain products train twice as fast as the fused kernel, until their memory matters.
_PLAIN_ATTENTION_TOKENS = 1024
# The CPU's matrix library compiles and keeps a kernel for each length that it meets, so keep those few.
_ROW_MULTIPLE = 16

# (layer, query, key, value, scale) -> output, each tensor [1, heads, tokens, width]
Attend = Callable[[int, Tensor, Tensor, Tensor, float], Tensor]


def attend_causally(layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    _, heads, length, width = query.shape
    if query.is_cuda or length > _PLAIN_ATTENTION_TOKENS:
        return scaled_dot_product_attention(query, key, value, is_causal=True, scale=scale, enable_gqa=True)
    # Heads that share keys go in as one longer query.
    grouped = (query * scale).reshape(key.shape[1], -1, width)
    hidden = _hidden_future(length, heads // key.shape[1], key.dtype)
    return (torch.baddbmm(hidden, grouped, key[0].mT).softmax(-1) @ value[0]).view(query.shape)


@lru_cache(maxsize=16)
def _hidden_future(length: int, repeats: int, dtype: torch.dtype) -> Tensor:
    return torch.full((length, length), -torch.inf, dtype=dtype).triu(1).repeat(repeats, 1)


class Segment(NamedTuple):
    """Tokens of one sequence from position `start` on. The last `predictions` of them get logits."""

    tokens: Sequence[int]
    predictions: int
    start: int = 0
    attend: Attend = attend_causally


def common_opening(prompts: Sequence[Sequence[int]]) -> list[int]:
    """The tokens that all prompts begin with. Each keeps its last one, whose logits start the reply."""
    columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def sharing_opening(segments: Sequence[Segment], length: int) -> list[Segment]:
    """The same sequences, with the first `length` tokens, which they share, passing through the model once."""
    opening: list[Tensor] = []

    def keep(layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        opening[:] = query, key, value
        return attend_causally(layer, query, key, value, scale)

    def follow(layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        # With the opening's queries too, the mask stays the square one that the fast kernels take.
        query, key, value = (
            torch.cat(pair, dim=2) for pair in zip(opening, (query, key, value), strict=True)
        )
        return attend_causally(layer, query, key, value, scale)[:, :, length:]

    rests = (Segment(segment.tokens[length:], segment.predictions, length, follow) for segment in segments)
    return [Segment(segments[0].tokens[:length], 0, attend=keep), *rests]


def packed_logits(model: Any, segments: Sequence[Segment]) -> Tensor:
    """[predictions, vocabulary], from a model loaded with `attn_implementation=ATTENTION`."""
    if spare := -sum(len(segment.tokens) for segment in segments) % _ROW_MULTIPLE:
        segments = [*segments, Segment([0] * spare, 0, attend=lambda _layer, query, *_: query)]
    tokens: list[int] = []
    positions: list[int] = []
    wanted: list[int] = []
    for segment in segments:
        tokens += segment.tokens
        positions += range(segment.start, segment.start + len(segment.tokens))
        wanted += range(len(tokens) - segment.predictions, len(tokens))
    return model(
        input_ids=torch.tensor([tokens], device=model.device),
        position_ids=torch.tensor([positions], device=model.device),
        logits_to_keep=torch.tensor(wanted, dtype=torch.long, device=model.device),
        use_cache=False,
        segments=segments,
    ).logits[0]


def _attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: None,
    *,
    scaling: float,
    segments: Sequence[Segment],
    **_: Any,
) -> tuple[Tensor, None]:
    lengths = [len(segment.tokens) for segment in segments]
    pieces = zip(segments, *(states.split(lengths, dim=2) for states in (query, key, value)), strict=True)
    outputs = [
        segment.attend(module.layer_idx, queries, keys, values, scaling).transpose(1, 2)
        for segment, queries, keys, values in pieces
    ]
    return torch.cat(outputs, dim=1), None


AttentionInterface.register(ATTENTION, _attention)
