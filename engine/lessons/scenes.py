"""Reading the keys that say what is on show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.data.samples import samples
from engine.errors import UserError
from engine.folds import SEED, Method, Validation
from engine.lessons.fields import NUMBER, Fields, checked, one_of, texts
from engine.lessons.lesson import Data, Scene, blaming
from engine.maps.generated import RARE_CLASS, SETTINGS, Recipe
from engine.models.parameters import Integer, Number
from engine.models.registry import learner
from engine.run import BALANCE, CALIBRATE, Partition, Spec
from engine.wording import quoted

SCENE_KEYS = (
    "data", "models", "validation", "view", "select", "settings", "threshold", "judge_on", "row", "controls",
)  # fmt: skip
_SOURCES = ("sample", "file", "shape")
_CHOICES = ("target", "positive", "predictors", "keep", "shuffle_target", "copy_rare_rows")
_FOLDS = Integer(name="folds", label="", help="", default=10, low=2, high=100)
_HOLD_OUT = Number(name="hold_out", label="", help="", default=0.3, low=0.01, high=0.99)
_ROW = Integer(name="row", label="", help="", default=1, low=1, high=2**31 - 1)


def first_scene(fields: Fields, folder: Path) -> Scene:
    return Scene(_data(fields.need("data", dict), folder), (("Tree", Spec("tree")),))


def carried_over(scene: Scene) -> Scene:
    """What the next step starts from."""
    return Scene(scene.data, scene.models, scene.validation, scene.view)


def changed(scene: Scene, fields: Fields, folder: Path, views: Sequence[str]) -> Scene:
    if "data" in fields:
        scene = replace(scene, data=_data(fields.need("data", dict), folder))
    if "models" in fields:
        scene = replace(scene, models=_models(fields.need("models", dict)), selected=0)
    if "validation" in fields:
        scene = replace(scene, validation=_validation(fields.need("validation", dict)))
    if "view" in fields:
        scene = replace(scene, view=one_of("view", fields.need("view", str), views), controls={})
    if "select" in fields:
        names = [name for name, _ in scene.models]
        scene = replace(scene, selected=names.index(one_of("model", fields.need("select", str), names)))
    if "settings" in fields:
        scene = _with_settings(scene, fields.need("settings", dict))
    if "judge_on" in fields:
        rows = one_of("judge_on value", fields.need("judge_on", str), list(Partition))
        scene = replace(scene, partition=Partition(rows))
    if not math.isfinite(fields.get("threshold", NUMBER, 0)):
        raise UserError("“threshold” must be a finite number.")
    return replace(
        scene,
        threshold=fields.get("threshold", NUMBER, scene.threshold),
        row=_ROW.read(fields.get("row", int, scene.row)),
        controls={**scene.controls, **fields.get("controls", dict, {})},
    )


def _data(table: Mapping[str, Any], folder: Path) -> Data:
    if sum(key in table for key in _SOURCES) != 1:
        raise UserError("“data” needs exactly one of “sample”, “file” and “shape”.")
    generating = [each.name for each in SETTINGS] if "shape" in table else []
    fields = Fields(table, [*_SOURCES, *_CHOICES, *generating])
    if "sample" in fields:
        sample = samples()[one_of("sample", fields.need("sample", str), list(samples()))]
        data = Data(sample.path, sample.target)
    elif "file" in fields:
        data = Data(folder / fields.need("file", str))
    else:
        recipe = Recipe(**{each.name: each.read(table[each.name]) for each in SETTINGS if each.name in table})
        data = Data(recipe, positive=RARE_CLASS if recipe.schema.classes else None)
    return Data(
        data.source,
        fields.get("target", str, data.target),
        fields.get("positive", str, data.positive),
        fields.texts("predictors"),
        tuple((name, texts(name, labels)) for name, labels in fields.get("keep", dict, {}).items()),
        fields.get("shuffle_target", bool, False),
        fields.get("copy_rare_rows", bool, False),
    )


def _models(table: Mapping[str, Any]) -> tuple[tuple[str, Spec], ...]:
    if not table:
        raise UserError("“models” needs at least one model.")
    found = []
    for name, given in table.items():
        with blaming(f"model {quoted(name)}"):
            settings = dict(checked(name, given, dict))
            if "kind" not in settings:
                raise UserError('“kind” is missing. Write, for example, kind = "tree".')
            found.append((name, _adjusted(Spec(checked("kind", settings.pop("kind"), str)), settings)))
    return tuple(found)


def _with_settings(scene: Scene, settings: Mapping[str, Any]) -> Scene:
    models = list(scene.models)
    name, spec = models[scene.selected]
    models[scene.selected] = name, _adjusted(spec, settings)
    return replace(scene, models=tuple(models))


def _adjusted(spec: Spec, settings: Mapping[str, Any]) -> Spec:
    """With the settings as the file spells them, checked."""
    spec = spec.with_settings(settings)
    complete = learner(spec.learner).complete(spec.params)
    params = {name: complete[name] for name in spec.params}
    return Spec(spec.learner, params, BALANCE.read(spec.balance), CALIBRATE.read(spec.calibrate))


def _validation(table: Mapping[str, Any]) -> Validation:
    fields = Fields(table, (_FOLDS.name, _HOLD_OUT.name, SEED.name))
    seed = SEED.read(table.get(SEED.name, SEED.default))
    if _FOLDS.name in fields and _HOLD_OUT.name in fields:
        raise UserError("“validation” takes “folds” or “hold_out”, not both.")
    if _HOLD_OUT.name in fields:
        return Validation(Method.HOLDOUT, holdout_share=_HOLD_OUT.read(table[_HOLD_OUT.name]), seed=seed)
    if table.get(_FOLDS.name) == 0:
        return Validation(Method.NONE, seed=seed)
    return Validation(folds=_FOLDS.read(table.get(_FOLDS.name, _FOLDS.default)), seed=seed)
