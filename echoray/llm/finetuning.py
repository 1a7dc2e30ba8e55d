"""One worker's part in training a LoRA adapter: no padding, and loss on the reply only."""

import dataclasses
import math
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file
from torch import Tensor, distributed
from transformers import BitsAndBytesConfig

from echoray.llm import packing
from echoray.llm.files import ADAPTER_WEIGHTS, ModelFiles
from echoray.llm.loading import choose_dtype, import_bitsandbytes, load_model
from echoray.llm.settings import AdapterTraining
from echoray.models.learning import BaseLearner, Rates

_PASS_TOKENS = {"cpu": 1024, "cuda": 4096}


class Tokens(NamedTuple):
    prompt: list[int]
    reply: list[int]

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.reply)


def rates(settings: AdapterTraining, steps: int) -> Rates:
    return Rates(
        steps, settings.warmup_steps, settings.learning_rate, settings.final_learning_rate, cosine=True
    )


def balance(reports: Sequence[Tokens], count: int) -> list[list[Tokens]]:
    """`count` groups of nearly equal length."""
    groups: list[list[Tokens]] = [[] for _ in range(count)]
    for report in sorted(reports, key=lambda report: -report.length):
        min(groups, key=lambda group: sum(member.length for member in group)).append(report)
    return groups


class Finetuner(BaseLearner):
    """Every worker is given the same batch and takes its share, so results don't depend on their number."""

    def __init__(
        self, files: ModelFiles, settings: AdapterTraining, device: str, context: int, steps: int
    ) -> None:
        import_bitsandbytes()
        kind = torch.device(device).type
        self._settings, self._dtype = settings, choose_dtype("auto", kind, trains=True)
        self._packed = files.is_llama_like(context)
        self._pass_tokens = settings.pass_tokens or _PASS_TOKENS[kind]
        options = {"attn_implementation": packing.ATTENTION} if self._packed else {}
        quantization = quantization_config(settings, self._dtype)
        unadapted = dataclasses.replace(files, adapter=None)
        base = load_model(unadapted, self._dtype, device, quantization_config=quantization, **options)
        if settings.recompute:
            # transformers renamed this in 5.23.
            enable = getattr(base, "activation_checkpointing_enable", None)
            (enable or base.gradient_checkpointing_enable)()
        torch.manual_seed(settings.seed)
        self.model: Any = (
            PeftModel.from_pretrained(base, files.adapter, is_trainable=True, torch_device=device)
            if files.adapter
            else get_peft_model(base, lora_config(settings, files))
        ).train()
        self.model.peft_config["default"].base_model_name_or_path = files.name
        for module in self.model.modules():
            if _is_plain_lora(module):
                module.forward = partial(_adapted, module)
        weights = {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}
        optimizer = _optimizer(settings, list(weights.values()))
        super().__init__(weights, optimizer, rates(settings, steps), longest_gradient=1)

    def step(self, number: int, batch: Sequence[Tokens]) -> Tensor:
        """The loss is the mean over reply tokens."""
        started = time.monotonic()
        torch.manual_seed(self._settings.seed + number - 1)
        targets = sum(len(report.reply) for report in batch)
        total = torch.zeros(1, device=self.model.device)
        for loss in self._losses(batch):
            (loss / targets).backward()
            total += loss.detach()
        weights = list(self._tensors.values())
        for weight in weights:
            if weight.grad is None:  # more workers than reports
                weight.grad = torch.zeros_like(weight)
        _sum_over_workers([total, *(weight.grad for weight in weights)])
        self._update(number)
        loss = total.cpu()[0] / targets
        self.measures["tokens_per_second"] = sum(report.length for report in batch) / (
            time.monotonic() - started
        )
        return loss

    @torch.no_grad()
    def validate(self, reports: Sequence[Tokens]) -> float:
        # Not model.eval(): on a CPU, bitsandbytes would repack its weights into a form that cannot train.
        for module in self.model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.eval()
        total = sum(self._losses(reports), torch.zeros(1, device=self.model.device))
        _sum_over_workers([total])
        self.model.train()
        return total.item() / sum(len(report.reply) for report in reports)

    def save(self, folder: Path) -> None:
        """A peft adapter, and beside it what resuming needs."""
        super().save(folder)
        self.model.peft_config["default"].save_pretrained(folder)
        precision = getattr(torch, self._settings.saved_precision)
        adapter = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        save_file({name: weight.to(precision) for name, weight in adapter.items()}, folder / ADAPTER_WEIGHTS)

    def _losses(self, batch: Sequence[Tokens]) -> Iterator[Tensor]:
        """The summed loss of each forward pass over this worker's share."""
        if distributed.is_initialized():
            batch = balance(batch, distributed.get_world_size())[distributed.get_rank()]
        passes = math.ceil(sum(report.length for report in batch) / self._pass_tokens)
        for reports in filter(None, balance(batch, passes if self._packed else len(batch))):
            targets = torch.tensor(
                [token for _, reply in reports for token in reply], device=self.model.device
            )
            with torch.autocast(self.model.device.type, self._dtype, enabled=self._dtype != torch.float32):
                logits = self._logits(reports, targets)
            yield torch.nn.functional.cross_entropy(logits.float(), targets, reduction="sum")

    def _logits(self, reports: Sequence[Tokens], targets: Tensor) -> Tensor:
        if self._packed:
            segments = [packing.Segment(prompt + reply[:-1], len(reply)) for prompt, reply in reports]
            if len(reports) > 1 and (shared := packing.common_opening([prompt for prompt, _ in reports])):
                segments = packing.sharing_opening(segments, len(shared))
            return packing.packed_logits(self.model, segments)
        ((prompt, reply),) = reports
        if self.model.config.is_encoder_decoder:
            return self.model(input_ids=targets.new_tensor([prompt]), labels=targets[None]).logits[0]
        tokens = targets.new_tensor([prompt + reply[:-1]])
        return self.model(input_ids=tokens, use_cache=False).logits[0, -len(reply) :]


def _is_plain_lora(module: Any) -> bool:
    if not isinstance(module, LoraLayer) or module.lora_variant or "default" not in module.lora_B:
        return False
    return isinstance(module.lora_B["default"], torch.nn.Linear) and module.lora_B["default"].bias is None


def _adapted(layer: Any, inputs: Tensor) -> Tensor:
    """What peft's layer computes, without its casts and its three further passes over the output."""
    outputs = layer.base_layer(inputs)
    down = layer.lora_A["default"](layer.lora_dropout["default"](inputs)) * layer.scaling["default"]
    up = layer.lora_B["default"].weight
    return torch.addmm(outputs.flatten(0, -2), down.flatten(0, -2), up.T).view_as(outputs)


def lora_config(settings: AdapterTraining, files: ModelFiles) -> LoraConfig:
    return LoraConfig(
        r=settings.rank,
        lora_alpha=settings.alpha,
        lora_dropout=settings.dropout,
        target_modules="all-linear",
        task_type="SEQ_2_SEQ_LM" if files.is_encoder_decoder else "CAUSAL_LM",
    )


def quantization_config(settings: AdapterTraining, dtype: torch.dtype) -> BitsAndBytesConfig | None:
    if settings.quantization == "nf4":
        return BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype)
    return BitsAndBytesConfig(load_in_8bit=True) if settings.quantization == "int8" else None


def _optimizer(settings: AdapterTraining, weights: list[Tensor]) -> Any:
    if settings.optimizer == "adamw":
        return torch.optim.AdamW(weights, weight_decay=0, fused=True)
    from bitsandbytes.optim import PagedAdamW32bit

    return PagedAdamW32bit(weights, weight_decay=0)


def _sum_over_workers(tensors: list[Tensor]) -> None:
    """One exchange a step. An adapter is small, so overlapping it with the backward pass gains nothing."""
    if distributed.is_initialized() and distributed.get_world_size() > 1:
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        distributed.all_reduce(flat)
        for tensor, summed in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(summed.view_as(tensor))
