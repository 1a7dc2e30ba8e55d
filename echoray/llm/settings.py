"""Settings of text generation and of training an adapter."""

import os
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from echoray.config import TUNING, Section


def _anchored(name: str) -> str:
    """Ray's workers may start in another folder."""
    path = os.path.expanduser(name)
    return os.path.abspath(path) if name != "auto" and name and os.path.exists(path) else name


NameOrPath = Annotated[str, AfterValidator(_anchored)]
Engine = Literal["auto", "transformers", "openvino", "vllm", "openai"]


class Decoding(Section):
    temperature: float = Field(0, ge=0, description="0 always takes the likeliest token")
    repetition_penalty: PositiveFloat = Field(1, description="1 is none; more also discourages copying")
    max_new_tokens: PositiveInt = Field(256, description="the longest reply")
    seed: NonNegativeInt = Field(0, description="for sampling, when the temperature is above 0")


def _plain_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write it as http://HOST:PORT/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("it may hold no password or query; a key goes in OPENAI_API_KEY")
    return url.rstrip("/")


class Server(Section):
    requests_at_once: PositiveInt = Field(8, description="from each worker")
    retries: NonNegativeInt = Field(5, description="of a request, when the server is busy or away")
    timeout_seconds: PositiveFloat = Field(120, description="for one answer")
    request: dict[str, Any] = Field({}, description="further fields of each request; null leaves one out")


class GeneratorSettings(Section):
    model: NameOrPath | None = Field(
        None, description="a Hugging Face name or a folder; by default, the device's"
    )
    adapter: NameOrPath | None = Field(None, description="a folder with a peft LoRA adapter")
    decoding: Decoding = Decoding()
    context_tokens: PositiveInt = Field(4096, description="prompt plus reply; the model's limit also holds")
    precision: Literal["auto", "float32", "float16", "bfloat16", "int8", "fp8"] = Field(
        "auto", description="auto suits the model and the device; int8 needs OpenVINO, and fp8 vLLM"
    )
    engine: Annotated[Engine, TUNING] = Field(
        "auto", description="auto is vLLM on a GPU and OpenVINO on a CPU where they can, else transformers"
    )
    base_url: Annotated[Annotated[str, AfterValidator(_plain_url)] | None, TUNING] = Field(
        None, description="of the server that engine=openai asks, such as http://127.0.0.1:8080/v1"
    )
    server: Annotated[Server, TUNING] = Server()
    tensor_parallel: Annotated[PositiveInt, TUNING] = Field(1, description="GPUs that one vLLM engine spans")
    lookup_tokens: Annotated[NonNegativeInt | None, TUNING] = Field(
        None, description="tokens that vLLM guesses ahead by looking them up in the prompt"
    )
    cache_tokens: Annotated[PositiveInt, TUNING] = Field(
        24_000, description="tokens that OpenVINO or transformers holds at once, which bounds its memory"
    )
    merge_adapter: Annotated[bool, TUNING] = Field(
        False, description="give vLLM merged weights: faster, but a temporary copy of the model is written"
    )
    vllm: Annotated[dict[str, Any], TUNING] = Field({}, description="further arguments of vLLM's engine")

    @model_validator(mode="after")
    def _a_server_has_an_address(self) -> Self:
        if self.is_served != bool(self.base_url):
            raise ValueError("engine=openai and base_url go together")
        if self.is_served and self.adapter not in (None, "auto"):
            raise ValueError("with engine=openai the server loads the adapter; give its name there as model")
        return self

    @property
    def is_served(self) -> bool:
        return self.engine == "openai"

    @property
    def gpus(self) -> int:
        """That one copy of the model takes, where there are any."""
        return 0 if self.is_served else self.tensor_parallel


class Wording(Section):
    prefix: str = Field(description="the system message")
    instruction: str = Field(description="precedes the text")
    suffix: str = Field(description="added when there are examples")


class AdapterTraining(Section):
    """The base model, the prompt and the context length come from the section that will use the adapter."""

    start_from: NameOrPath | None = Field(
        None, description="an adapter to train further; it keeps its own rank, alpha and dropout"
    )
    quantization: Literal["nf4", "int8", "none"] = Field("nf4", description="of the frozen base weights")
    rank: PositiveInt = Field(16, description="LoRA rank, on every linear layer")
    alpha: PositiveInt = Field(32, description="LoRA alpha")
    dropout: float = Field(0, ge=0, lt=1, description="LoRA dropout")
    epochs: PositiveInt = Field(1, description="passes over the training reports")
    max_steps: PositiveInt | None = Field(None, description="stop early, after this many steps")
    batch_size: PositiveInt = Field(16, description="reports a step, over all workers")
    optimizer: Literal["adamw", "paged_adamw_32bit"] = Field("adamw", description="paging needs a GPU")
    learning_rate: PositiveFloat = Field(3e-4, description="the peak, after the warm-up")
    final_learning_rate: float = Field(3e-5, ge=0, description="where the cosine decay ends")
    warmup_steps: NonNegativeInt = Field(20, description="steps of linear warm-up")
    seed: NonNegativeInt = Field(0, description="for the first weights and the order of reports")
    saved_precision: Literal["float32", "bfloat16"] = Field("float32", description="of the adapter's file")
    validation_reports: Annotated[PositiveInt, TUNING] = Field(256, description="at most, in each validation")
    checkpoint_steps: Annotated[PositiveInt, TUNING] = Field(100, description="validate and save this often")
    workers: Annotated[PositiveInt | None, TUNING] = Field(None, description="by default one a GPU, or one")
    pass_tokens: Annotated[PositiveInt | None, TUNING] = Field(
        None, description="tokens in one forward pass, which bounds memory; by default, the device's"
    )
    recompute: Annotated[bool, TUNING] = Field(False, description="recompute activations, to save memory")
