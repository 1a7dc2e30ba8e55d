"""Settings of the video model and its training."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from echoray.config import TUNING, Section
from echoray.video.explain.settings import NarrationSettings
from echoray.video.training.schedule import Schedule


class VideoLimits(Section):
    max_bytes: PositiveInt = Field(4 * 2**30, description="largest video file")
    max_frames: PositiveInt = Field(5000, description="most frames in a video")
    max_side: PositiveInt = Field(4096, description="longest side of a frame, in pixels")
    decode_seconds: PositiveInt = Field(120, description="time that one video may take to decode")
    decode_bytes: int = Field(8 * 2**30, ge=2**29, description="memory that a decoder may use")


class EfSettings(Section):
    model: Annotated[str | None, TUNING] = Field(None, description="a folder from `echoray train contour`")
    view_model: Annotated[str | None, TUNING] = Field(None, description="a folder from `echoray train view`")
    clip_model: Annotated[str | None, TUNING] = Field(
        None, description="a folder from `echoray train clip`, which then gives each beat's EF"
    )
    calibration: Annotated[str | None, TUNING] = Field(None, description="a folder from `echoray calibrate`")
    precision: Literal["reduced", "full"] = Field("reduced", description="int8 or FP16, or else FP32")
    search_fps: PositiveFloat | None = Field(
        9, description="frames a second traced to find beats; null for all"
    )
    view_gate: Literal["enforce", "report"] = Field("enforce", description="report only records the view")
    orientation: Literal["standard", "mirrored"] = Field(
        "standard", description="mirrored if the four-chamber view has its left ventricle on the left"
    )
    batch_size: Annotated[PositiveInt, TUNING] = Field(
        16, description="videos that a worker takes at a time; twice as many when it feeds a GPU"
    )
    limits: Annotated[VideoLimits, TUNING] = VideoLimits()


class ContourTraining(Schedule):
    steps: PositiveInt = Field(14000, description="optimiser steps")
    patients_per_step: PositiveInt = Field(12, description="for each worker; a patient is two frames")
    second_share: float = Field(
        0.7, ge=0, description="steps of the second network for each of the first's; 0 trains none"
    )
    start_from: str | None = Field(
        "timm/resnet18.a1_in1k",
        description="a ResNet-18 on Hugging Face, a contour model's folder, `default`, or null for random weights",
    )
    two_chamber_share: float = Field(0.35, ge=0, lt=1, description="of examples, given two-chamber data")
    synthetic_share: float = Field(0.12, ge=0, lt=1, description="of examples, drawn as synthetic hearts")
    blend_share: float = Field(0.35, ge=0, le=1, description="of examples, blended with another patient")


class VideoSettings(Section):
    """The sections that the video model reads."""

    ef: EfSettings = EfSettings()
    explain: NarrationSettings = NarrationSettings()
