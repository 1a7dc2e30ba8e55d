"""`echoray train contour`: the frame model's two networks on Ray Train."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

import safetensors.torch
import torch

from echoray.config import digest
from echoray.errors import UsageError
from echoray.models.pretrained import weights_file
from echoray.settings import Settings
from echoray.storage import Location
from echoray.train.loop import Task, train
from echoray.video.contour.second_network import SecondNetwork
from echoray.video.model_folder import ContourModel, SecondModel
from echoray.video.network import ContourNetwork
from echoray.video.settings import ContourTraining
from echoray.video.training.batches import AlignedBatches, Batches
from echoray.video.training.export import export
from echoray.video.training.heartbeat import Heartbeat
from echoray.video.training.loss import contour_loss, second_loss


def contour_task(heartbeats: list[Heartbeat], training: ContourTraining) -> Task:
    start = _starting_weights(training)
    data = [digest(beat.frames.tobytes(), beat.contours.tobytes(), beat.view) for beat in heartbeats]
    return Task(
        network=partial(ContourNetwork.from_bytes, start),
        batches=partial(Batches, heartbeats, training),
        loss=contour_loss,
        schedule=training,
        identity=digest(training.affecting_results(), start, data),
    )


def second_task(
    heartbeats: list[Heartbeat], training: ContourTraining, first: ContourModel, after: Task
) -> Task:
    """It continues from the starting model's second network, or else starts from the `first` that was just trained."""
    training = training.model_copy(update={"steps": math.ceil(training.steps * training.second_share)})
    if (earlier := _starting_model(training)) and earlier.second:
        start = SecondModel.unpacked(earlier.second).weights
    else:
        torch.manual_seed(training.seed)
        start = SecondNetwork.after(ContourNetwork.from_bytes(first.weights)).to_bytes()
    return Task(
        network=partial(SecondNetwork.from_bytes, start),
        batches=partial(AlignedBatches, heartbeats, training),
        loss=second_loss,
        schedule=training,
        identity=digest(after.identity, start),
    )


def train_contour(heartbeats: list[Heartbeat], model_dir: Location, settings: Settings) -> ContourModel:
    """Train on these heartbeats, inside a `ray_session`."""
    task = contour_task(heartbeats, training := settings.train.contour)
    model = export(ContourModel, train(task, model_dir, settings), task.batches(0))
    if training.second_share:
        task = second_task(heartbeats, training, model, task)
        second = export(SecondModel, train(task, model_dir, settings), task.batches(0))
        model = replace(model, second=second.packed())
    # Without labels the atrium's head has seen only drawn hearts, or has drifted from what it knew.
    return replace(model, traces_atrium=any(beat.atria is not None for beat in heartbeats))


def _starting_model(settings: ContourTraining) -> ContourModel | None:
    source = settings.start_from
    if source == "default":
        return ContourModel.load()
    return ContourModel.load(source) if source and ("://" in source or Path(source).is_dir()) else None


def _starting_weights(settings: ContourTraining) -> bytes:
    if model := _starting_model(settings):
        return model.weights
    torch.manual_seed(settings.seed)
    network = ContourNetwork()
    if source := settings.start_from:
        try:
            network.encoder.load_imagenet(safetensors.torch.load_file(weights_file(source)))
        except (KeyError, RuntimeError):
            raise UsageError(f"train.contour.start_from: {source} is not a ResNet-18") from None
    return network.to_bytes()
