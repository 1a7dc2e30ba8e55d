"""The transformers engine: `generate` in length-sorted batches, for what neither vLLM nor OpenVINO runs."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

import torch
from transformers import GenerationConfig

from echoray.config import Hardware
from echoray.errors import JobError
from echoray.llm.files import ModelFiles
from echoray.llm.generator import LocalGenerator
from echoray.llm.loading import check_room, choose_dtype, load_model
from echoray.llm.settings import Decoding, GeneratorSettings
from echoray.llm.waiting import Request, WaitingRoom


class TransformersGenerator(LocalGenerator):
    def __init__(self, files: ModelFiles, settings: GeneratorSettings, hardware: Hardware) -> None:
        dtype = choose_dtype(settings.precision, hardware.device)
        super().__init__(files, settings, f"in {str(dtype).removeprefix('torch.')} on transformers")
        torch.set_num_threads(hardware.threads)
        if hardware.device == "cuda":
            check_room(files, dtype)
        with _advice_on_memory():
            self._model = load_model(files, dtype, hardware.device)
        self._cache_tokens = settings.cache_tokens
        # The model's own sampling defaults would override ours.
        self._model.generation_config = GenerationConfig(
            eos_token_id=sorted(self.chat.stop_tokens),
            pad_token_id=min(self.chat.stop_tokens),
            decoder_start_token_id=self._model.generation_config.decoder_start_token_id,
        )
        self._waiting = WaitingRoom()

    def _complete(self, prompts: list[list[int]], decoding: Decoding) -> list[list[int]]:
        return self._waiting.ask(self._serve, prompts, decoding)

    def _serve(self) -> None:
        alike: dict[str, list[Request]] = defaultdict(list)
        while request := self._waiting.take():
            alike[request.decoding.model_dump_json()].append(request)
        for requests in alike.values():
            requests.sort(key=lambda request: -len(request.prompt))
            while requests:
                size = max(1, self._cache_tokens // requests[0].most_tokens)
                batch, requests = requests[:size], requests[size:]
                with _advice_on_memory():
                    replies = list(self._generate_padded([each.prompt for each in batch], batch[0].decoding))
                for each, reply in zip(batch, replies, strict=True):
                    each.reply.set_result(reply)

    def _generate_padded(self, prompts: list[list[int]], decoding: Decoding) -> Iterator[list[int]]:
        causal = not self._model.config.is_encoder_decoder
        tokens, mask = (
            torch.nn.utils.rnn.pad_sequence(
                [torch.tensor(row) for row in rows],
                batch_first=True,
                padding_side="left" if causal else "right",
            ).to(self._model.device)
            for rows in (prompts, [[1] * len(prompt) for prompt in prompts])
        )
        sampling = {"do_sample": True, "temperature": decoding.temperature, "top_k": 0}
        torch.manual_seed(decoding.seed)
        output = self._model.generate(
            input_ids=tokens,
            attention_mask=mask,
            max_new_tokens=decoding.max_new_tokens,
            repetition_penalty=decoding.repetition_penalty,
            **sampling if decoding.temperature else {"do_sample": False},
        )
        for reply in output[:, tokens.shape[1] if causal else 1 :].tolist():
            stops = [place for place, token in enumerate(reply) if token in self.chat.stop_tokens]
            yield reply[: stops[0] + 1] if stops else reply


@contextlib.contextmanager
def _advice_on_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise JobError(
            "out of GPU memory; lower the cache_tokens setting or choose a smaller model, then run again"
        ) from None
