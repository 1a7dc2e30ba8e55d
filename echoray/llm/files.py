"""Finding a model's files and checking an adapter against them, without loading either."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from echoray.config import digest
from echoray.errors import UsageError
from echoray.models import sources
from echoray.models.folders import Layout
from echoray.models.pretrained import model_folder, read_json, sampled_digest

DEFAULT_MODELS = {"cpu": "HuggingFaceTB/SmolLM2-135M-Instruct", "cuda": "Qwen/Qwen3-4B-Instruct-2507"}
_LLAMA_LIKE = {"llama", "mistral", "qwen2", "qwen3"}
_DEFAULT_WINDOWS = {"mistral": 4096}
# Within the model's context, these turn a token alike in a text of any length. LongRoPE does not.
_FIXED_ROTATIONS = {"default", "linear", "dynamic", "yarn", "llama3"}
ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
# The description is what EchoRay adds to peft's files.
ADAPTER = Layout("adapter", "train", description="echoray.json", weights=(ADAPTER_WEIGHTS, ADAPTER_CONFIG))


@dataclass(frozen=True)
class ModelFiles:
    name: str
    model: Path
    adapter: Path | None = None

    @property
    def config(self) -> dict[str, Any]:
        return read_json(self.model / "config.json")

    @property
    def is_encoder_decoder(self) -> bool:
        return bool(self.config.get("is_encoder_decoder"))

    @property
    def layers(self) -> dict[str, list[int]]:
        return {
            name: shape
            for path in self.model.glob("*.safetensors")
            for name, shape in _tensor_shapes(path).items()
        }

    @property
    def parameters(self) -> int:
        return sum(map(math.prod, self.layers.values()))

    def context_within(self, limit: int) -> int:
        return min(
            limit, self.config.get("max_position_embeddings") or self.config.get("n_positions") or limit
        )

    def is_llama_like(self, context_tokens: int) -> bool:
        """Its layers are Llama's, and within this context its tokens meet only in plain causal attention."""
        config, tokens = self.config, self.context_within(context_tokens)
        plain = config.get("hidden_act", "silu") == "silu" and not config.get("quantization_config")
        window = config.get("sliding_window", _DEFAULT_WINDOWS.get(config.get("model_type", ""))) or tokens
        rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
        fixed = rope.get("rope_type", rope.get("type", "default")) in _FIXED_ROTATIONS
        return config.get("model_type") in _LLAMA_LIKE and plain and fixed and window >= tokens

    @property
    def adapter_record(self) -> dict[str, Any]:
        """Empty for an adapter that was trained elsewhere."""
        return (
            ADAPTER.describe(str(self.adapter)) if self.adapter and ADAPTER.is_in(str(self.adapter)) else {}
        )

    @property
    def adapter_rank(self) -> int:
        assert self.adapter
        shapes = _tensor_shapes(self.adapter / ADAPTER_WEIGHTS)
        return max(shape[0] for name, shape in shapes.items() if ".lora_A." in name)

    def digest(self) -> str:
        adapter = [ADAPTER_CONFIG, ADAPTER_WEIGHTS]
        contents = [(self.adapter / name).read_bytes() for name in adapter] if self.adapter else []
        return digest(sampled_digest(self.model), *contents)


def locate(model: str | None, adapter: str | None, device: str) -> ModelFiles:
    name = base_name(model, adapter, device)
    files = ModelFiles(name, model_folder(name), None if adapter is None else _adapter_folder(adapter))
    if files.adapter:
        _check_adapter(files, files.adapter)
    return files


def base_name(model: str | None, adapter: str | None, device: str) -> str:
    """With no model named: the adapter's own base model, or else the device's default."""
    config = {} if adapter is None else read_json(_adapter_folder(adapter) / ADAPTER_CONFIG)
    if adapter is not None and config.get("peft_type") != "LORA":
        raise UsageError(f"adapter {adapter} is not a LoRA adapter")
    return model or config.get("base_model_name_or_path") or DEFAULT_MODELS[device]


def _adapter_folder(adapter: str) -> Path:
    folder = sources.local_copy(adapter)
    if not all((folder / name).is_file() for name in (ADAPTER_CONFIG, ADAPTER_WEIGHTS)):
        raise UsageError(f"adapter {adapter} is not a folder with {ADAPTER_CONFIG} and {ADAPTER_WEIGHTS}")
    return folder


def _tensor_shapes(path: Path) -> dict[str, list[int]]:
    try:
        with safe_open(path, "numpy") as file:
            return {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise UsageError(f"{path} is damaged: {error}") from None


def _check_adapter(files: ModelFiles, adapter: Path) -> None:
    """Both peft and vLLM would skip tensors that match no layer, and serve the base model."""
    record = files.adapter_record
    wrong = f"adapter {adapter} was not trained on model {files.name}"
    if record and record.get("base_weights") != sampled_digest(files.model):
        raise UsageError(
            f"{wrong}: it needs the weights of {record.get('base_model')} that it was trained on"
        )
    layers, tensors = files.layers, _tensor_shapes(adapter / ADAPTER_WEIGHTS)
    modules = [name.removesuffix(".lora_A.weight") for name in tensors if name.endswith(".lora_A.weight")]
    if not modules:
        raise UsageError(f"adapter {adapter} holds no LoRA weights")
    for module in modules:
        layer = module.removeprefix("base_model.model.") + ".weight"
        # Some checkpoints leave out the first part of each name, and some store weights transposed.
        shape = layers.get(layer) or layers.get(layer.partition(".")[2], [])
        expected = tensors.get(f"{module}.lora_B.weight", [0])[0], tensors[f"{module}.lora_A.weight"][1]
        if sorted(shape) != sorted(expected):
            raise UsageError(f"{wrong}, which has no {layer} of shape {expected}")
