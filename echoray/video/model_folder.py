"""A picture model on disk: a description, weights for PyTorch and an int8 graph for CPUs."""

import dataclasses
import io
import zipfile
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from echoray.config import digest
from echoray.errors import UsageError
from echoray.models.folders import WEIGHTS, Given, Layout
from echoray.storage import Location

SECOND = "second.zip"


@dataclass(frozen=True)
class PictureModel:
    """Fields that a kind adds are stored in the description."""

    kind: ClassVar[str]
    formats: ClassVar[tuple[int, ...]]  # that can be read; new models get the last
    outputs: ClassVar[tuple[str, ...]]  # of the network, as the graph names them

    weights: bytes
    int8_graph: bytes
    format: int

    @classmethod
    def layout(cls) -> Layout:
        files = (WEIGHTS, "weights.int8.onnx")
        return Layout(cls.kind, f"train {cls.kind}", cls.formats, weights=files, digest_field="digest")

    @classmethod
    def load(cls, given: Given = None) -> Self:
        """The model in a folder, or the one that ships in the package."""
        description, (weights, graph) = cls.layout().load(given)
        return cls(weights, graph, **{name: description[name] for name in cls._stored() & description.keys()})

    @property
    def takes_partners(self) -> bool:
        return False

    @property
    def answers(self) -> tuple[str, ...]:
        """The first of the `outputs`, which this model has and was trained to give."""
        return self.outputs

    @property
    def digest(self) -> str:
        return digest(self.weights, self.int8_graph)

    def save(self, folder: Location, notes: dict[str, Any]) -> None:
        stored = {name: getattr(self, name) for name in sorted(self._stored())}
        self.layout().save(folder, {"kind": self.kind, **stored, **notes}, self.weights, self.int8_graph)

    @classmethod
    def _stored(cls) -> set[str]:
        return {field.name for field in dataclasses.fields(cls)} - {"weights", "int8_graph", "second"}


@dataclass(frozen=True)
class SecondModel(PictureModel):
    """A contour model's second network. Its two files lie in one archive, which makes them smaller."""

    kind = "second"
    formats = (1,)
    outputs = ("points", "errors", "atria", "atrium_errors")

    @property
    def takes_partners(self) -> bool:
        return True

    @classmethod
    def unpacked(cls, archive: bytes) -> Self:
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            weights, graph = map(files.read, cls.layout().weights)
        return cls(weights, graph, cls.formats[-1])

    def packed(self) -> bytes:
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
            for name, content in zip(self.layout().weights, (self.weights, self.int8_graph), strict=True):
                files.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with no date
        return archive.getvalue()


@dataclass(frozen=True)
class ContourModel(PictureModel):
    kind = "contour"
    formats = (1, 2, 3)  # 2 traces a frame with its partner; 3 has outputs for the atrium
    outputs = ("points", "errors", "views", "atria", "atrium_errors")

    traces_atrium: bool = False  # whether it learnt from labelled atria
    # Of one view's EF, the biplane EF and strain. None when too few patients were held out to calibrate it.
    interval_factor: float | None = None
    biplane_factor: float | None = None
    strain_factor: float | None = None
    second: bytes = b""  # a packed `SecondModel`, if it has one

    @classmethod
    def load(cls, given: Given = None) -> Self:
        model, layout = super().load(given), cls.layout()
        if not (expected := layout.describe(given).get("second_digest")):
            return model
        if digest(second := layout.read(given, SECOND)) != expected:
            raise UsageError(f"{layout.folder(given) / SECOND} is damaged or half copied")
        return dataclasses.replace(model, second=second)

    def save(self, folder: Location, notes: dict[str, Any]) -> None:
        super().save(folder, notes | {"second_digest": digest(self.second) if self.second else None})
        if self.second:
            (folder / SECOND).write_bytes(self.second)

    @property
    def digest(self) -> str:
        return digest(super().digest, self.second) if self.second else super().digest

    @property
    def answers(self) -> tuple[str, ...]:
        return self.outputs if self.traces_atrium else self.outputs[:-2]

    @property
    def takes_partners(self) -> bool:
        return self.format >= 2


@dataclass(frozen=True)
class ViewModel(PictureModel):
    kind = "view"
    formats = (1, 2)  # 2 tells a view from its mirror image
    outputs = ("views",)
