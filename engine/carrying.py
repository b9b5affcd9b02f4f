"""Settings with a number for each class, when the classes change under them."""

from dataclasses import replace

import numpy as np

from engine.analysis import ModelEntry
from engine.data.schema import Column
from engine.models.parameters import ClassMatrix, PerClass
from engine.models.registry import learner
from engine.wording import listed


def carried_to(
    models: tuple[ModelEntry, ...], old: Column, new: Column
) -> tuple[tuple[ModelEntry, ...], str]:
    """The models for a changed target, and a sentence on any whose costs or priors could not follow it."""
    if (old.name, old.levels) == (new.name, new.levels):
        return models, ""
    known = old.name == new.name and new.levels and set(new.levels) <= set(old.levels)
    kept = [old.levels.index(label) for label in new.levels] if known else []
    carried = tuple(_carried(entry, kept, len(old.levels)) for entry in models)
    reset = [
        entry.name
        for entry, before in zip(carried, models, strict=True)
        if len(entry.spec.params) < len(before.spec.params)
    ]
    note = f"The classes have changed, so the costs and priors of {listed(reset)} are back at their defaults."
    return carried, note if reset else ""


def _carried(entry: ModelEntry, kept: list[int], count: int) -> ModelEntry:
    """`kept` has each new class's place among the `count` old ones."""
    params = dict(entry.spec.params)
    for parameter in learner(entry.spec.learner).parameters:
        if not isinstance(parameter, PerClass) or params.get(parameter.name) is None:
            continue
        values = np.array(parameter.read(params.pop(parameter.name)))
        if not kept or len(values) != count:
            continue
        if isinstance(parameter, ClassMatrix):
            values = values[np.ix_(kept, kept)]
        else:
            values = values[kept] / (values[kept].sum() or 1)
        params[parameter.name] = parameter.read(values.tolist())
    return replace(entry, spec=replace(entry.spec, params=params))
