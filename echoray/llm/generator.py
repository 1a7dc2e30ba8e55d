"""One interface to language models, whichever engine runs them."""

import importlib.util
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, TypeVar

from echoray.config import Hardware
from echoray.errors import UsageError
from echoray.llm.chat import ChatFormat, Prompt
from echoray.llm.files import DEFAULT_MODELS, ModelFiles, locate
from echoray.llm.settings import Decoding, GeneratorSettings

if TYPE_CHECKING:
    from echoray.llm.openai_engine import ServedModel

FoundModel: TypeAlias = "ModelFiles | ServedModel"
Settings = TypeVar("Settings", bound=GeneratorSettings)


class Completion(NamedTuple):
    """`length`: the reply reached `max_new_tokens`. `too_long`: the prompt did not fit and was not run.
    `refused`: a server would not take this prompt.
    """

    text: str
    finish: Literal["stop", "length", "too_long", "refused"]


class Generator(ABC):
    """A model that is ready to answer. Several threads may call it at once."""

    def __init__(self, settings: GeneratorSettings, context_tokens: int, description: str) -> None:
        self.decoding, self.context_tokens, self.description = settings.decoding, context_tokens, description

    @abstractmethod
    def fits(self, prompt: Prompt) -> bool: ...

    @abstractmethod
    def generate(self, prompts: Sequence[Prompt], decoding: Decoding | None = None) -> list[Completion]:
        """One completion for each prompt, in order. Raises JobError when the engine is lost."""


class LocalGenerator(Generator):
    """One whose weights and tokenizer are on this machine."""

    def __init__(self, files: ModelFiles, settings: GeneratorSettings, how: str) -> None:
        super().__init__(settings, files.context_within(settings.context_tokens), f"{files.name} {how}")
        self.chat = ChatFormat(files.model)
        self._reply_shares_context = not files.is_encoder_decoder

    def fits(self, prompt: Prompt) -> bool:
        return len(self.chat.encode(prompt)) <= self._room(self.decoding)

    def generate(self, prompts: Sequence[Prompt], decoding: Decoding | None = None) -> list[Completion]:
        decoding = decoding or self.decoding
        encoded = enumerate(map(self.chat.encode, prompts))
        fitting = {index: tokens for index, tokens in encoded if len(tokens) <= self._room(decoding)}
        completions = [Completion("", "too_long")] * len(prompts)
        replies = self._complete(list(fitting.values()), decoding) if fitting else []
        for index, reply in zip(fitting, replies, strict=True):
            if reply and reply[-1] in self.chat.stop_tokens:
                completions[index] = Completion(self.chat.decode(reply[:-1]), "stop")
            else:
                completions[index] = Completion(self.chat.decode(reply), "length")
        return completions

    def _room(self, decoding: Decoding) -> int:
        return self.context_tokens - decoding.max_new_tokens * self._reply_shares_context

    @abstractmethod
    def _complete(self, prompts: list[list[int]], decoding: Decoding) -> list[list[int]]:
        """The tokens of each reply, with the stop token if there was one."""


def find_model(settings: GeneratorSettings, device: str, shipped: Path | None = None) -> FoundModel:
    """`shipped` is the adapter that `auto` stands for with the CPU's default model."""
    if settings.is_served:
        from echoray.llm.openai_engine import served_model

        return served_model(settings)
    adapter = settings.adapter
    if adapter == "auto":
        small = (settings.model or DEFAULT_MODELS[device]) == DEFAULT_MODELS["cpu"]
        adapter = str(shipped) if small and shipped else None
    return locate(settings.model, adapter, device)


def with_model(settings: Settings, model: FoundModel) -> Settings:
    """With the model and adapter that their defaults stand for."""
    return settings.model_copy(update={"model": model.name, "adapter": model.adapter and str(model.adapter)})


def choose_engine(settings: GeneratorSettings, files: FoundModel, device: str) -> str:
    if not isinstance(files, ModelFiles):
        return "openai"
    obstacle = None
    if device != "cuda":
        obstacle = "there is no GPU"
    elif files.is_encoder_decoder:
        obstacle = "it does not serve encoder-decoder text models"
    elif importlib.util.find_spec("vllm") is None:
        obstacle = "it is not installed (pip install 'echoray[vllm]')"
    needs_vllm = settings.engine == "vllm" or settings.precision == "fp8" or settings.tensor_parallel > 1
    if needs_vllm and (obstacle or settings.engine == "transformers"):
        cause = obstacle or "the engine is set to transformers"
        raise UsageError(f"engine=vllm, precision=fp8 and tensor_parallel need vLLM, but {cause}")
    suits_openvino = (
        device == "cpu"
        and settings.engine in ("auto", "openvino")
        and settings.precision in ("auto", "int8", "float32")
        and files.is_llama_like(settings.context_tokens)
    )
    if suits_openvino:
        return "openvino"
    if settings.engine == "openvino" or settings.precision == "int8":
        raise UsageError(
            "engine=openvino and precision=int8 need a CPU and a Llama, Mistral or Qwen model with no "
            "LongRoPE and no sliding window below context_tokens, and go with no other engine or 16-bit precision"
        )
    return "transformers" if obstacle or settings.engine == "transformers" else "vllm"


def load_generator(settings: GeneratorSettings, hardware: Hardware) -> Generator:
    """Raises UsageError for a missing model, a wrong adapter or an engine that cannot run here."""
    files = find_model(settings, hardware.device)
    if not isinstance(files, ModelFiles):
        from echoray.llm.openai_engine import OpenAIGenerator

        return OpenAIGenerator(files, settings)
    engine = choose_engine(settings, files, hardware.device)
    if engine == "openvino":
        from echoray.llm.openvino_engine import OpenVinoGenerator

        return OpenVinoGenerator(files, settings, hardware)
    if engine == "vllm":
        from echoray.llm.vllm_engine import VllmGenerator

        return VllmGenerator(files, settings)
    from echoray.llm.transformers_engine import TransformersGenerator

    return TransformersGenerator(files, settings, hardware)
