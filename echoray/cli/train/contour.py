"""`echoray train contour`."""

import argparse
import dataclasses
import json
import sys
from typing import Any

from echoray.cli.options import add_command, settings_from
from echoray.errors import UsageError


def register(commands: Any) -> None:
    parser = add_command(commands, "contour", "train the frame model that traces the left ventricle", train)
    parser.add_argument("data", metavar="DATA", help="images/ and masks/ as in CAMUS, or EchoNet-Dynamic")
    parser.add_argument("model_dir", metavar="MODEL_DIR", help="where the model and its checkpoints go")
    parser.add_argument("--two-chamber", metavar="DATA", help="two-chamber views to learn from as well")
    parser.add_argument("--sequences", metavar="DATA", help="systoles with every frame masked, as well")


def train(args: argparse.Namespace) -> None:
    from echoray.evaluation.contours import score_contours
    from echoray.pipelines.session import ray_session
    from echoray.results.lock import locked
    from echoray.storage import Location
    from echoray.train.contour import train_contour
    from echoray.video.model_folder import ContourModel
    from echoray.video.training.data import read_heartbeats
    from echoray.video.views.naming import View

    settings = settings_from(args)
    model_dir = Location.parse(args.model_dir)
    ContourModel.layout().check_replaceable(model_dir)
    further = (Location.parse(folder) if folder else None for folder in (args.two_chamber, args.sequences))
    heartbeats = read_heartbeats(Location.parse(args.data), *further)
    training, validation = ([beat for beat in heartbeats if beat.split == s] for s in ("train", "validation"))
    if not any(beat.view is View.A4C and beat.extremes for beat in training):
        raise UsageError(f"{args.data} has no training patient with both an ED and an ES frame")
    with locked(model_dir) as check_lock:
        with ray_session(args.address, settings.runner.cpus):
            model = train_contour(training, model_dir, settings)
        scores = score_contours(model, validation, settings.ef)
        if model.second:  # after few steps it can do harm
            alone = dataclasses.replace(model, second=b"")
            if (theirs := score_contours(alone, validation, settings.ef)).overlap > scores.overlap:
                print("The second network made the contours worse, and is left out.", file=sys.stderr)
                model, scores = alone, theirs
        notes = {
            "training": settings.train.contour.affecting_results(),
            "examples": len(training),
            "validation": scores._asdict(),
        }
        check_lock()
        dataclasses.replace(model, **scores.factors).save(model_dir, notes)
    if args.json:
        print(json.dumps(scores._asdict()))
        return
    print(
        "Validation: "
        + ", ".join(f"{name} {value}" for name, value in scores._asdict().items() if value is not None)
    )
    if scores.interval_factor is None:
        print("With fewer than 9 validation patients, this model gives no interval.")
    print(f"Use the model with --set ef.model={model_dir}")
