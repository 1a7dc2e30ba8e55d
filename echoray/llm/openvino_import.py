"""OpenVINO, without the usage report that importing it would send to Google Analytics."""

import sys

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # it then takes its own silent stub

import openvino as ov  # noqa: E402
import openvino_genai as genai  # noqa: E402
from openvino import opset13 as op  # noqa: E402

__all__ = ["genai", "op", "ov"]
