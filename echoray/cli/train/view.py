"""`echoray train view`."""

import argparse
import json
from typing import Any

from echoray.cli.options import add_command, settings_from
from echoray.errors import UsageError


def register(commands: Any) -> None:
    parser = add_command(commands, "view", "train the model that names a clip's view", train)
    parser.add_argument(
        "data", metavar="DATA", nargs="+", help="pictures or clips, with labels.csv (file,view,subject)"
    )
    parser.add_argument("model_dir", metavar="MODEL_DIR", help="where the model and its checkpoints go")
    parser.add_argument(
        "--four-chamber", metavar="DATA", help="traced four-chamber views to learn from as well"
    )
    parser.add_argument(
        "--two-chamber", metavar="DATA", help="traced two-chamber views to learn from as well"
    )
    parser.add_argument(
        "--relabel", metavar="CSV", help="corrections to the data's views (subject,listed,view)"
    )


def train(args: argparse.Namespace) -> None:
    from echoray.evaluation.views import confusion, name_stills, subject_folds
    from echoray.pipelines.session import ray_session
    from echoray.results.lock import locked
    from echoray.storage import Location
    from echoray.train.view import train_view
    from echoray.video.model_folder import ViewModel
    from echoray.video.views.naming import View
    from echoray.video.views.training.stills import read_stills, read_traced, relabelled, standardised

    settings = settings_from(args)
    training, model_dir = settings.train.view, Location.parse(args.model_dir)
    ViewModel.layout().check_replaceable(model_dir)
    own = [still for data in args.data for still in read_stills(Location.parse(data), settings.ef.limits)]
    traced = {View.A4C: args.four_chamber, View.A2C: args.two_chamber}
    extra = [
        still for view, data in traced.items() if data for still in read_traced(Location.parse(data), view)
    ]
    if args.relabel:
        own, extra = relabelled(own, extra, Location.parse(args.relabel))
    own = standardised(own, settings.ef)
    if missing := traced.keys() - {still.view for still in own + extra}:
        raise UsageError(
            f"the data holds no {min(missing)} view; the model must see both a4c and a2c to part them"
        )
    folds = subject_folds(own, training.folds, training.seed) if training.folds > 1 else []
    with locked(model_dir) as check_lock, ray_session(args.address, settings.runner.cpus):
        named = []
        for kept, held_out in folds:
            named += name_stills(train_view(kept, extra, model_dir, settings), held_out)
        table = confusion(named)
        notes = {
            "training": training.affecting_results(),
            "examples": len(own + extra),
            "cross_validation": table,
        }
        model = train_view(own, extra, model_dir, settings)
        check_lock()
        model.save(model_dir, notes)
    if args.json:
        print(json.dumps(table))
        return
    for view, counts in table.items():
        print(f"Held-out {view} was named: " + ", ".join(f"{name} {count}" for name, count in counts.items()))
    print(f"Use the model with --set ef.view_model={model_dir}")
