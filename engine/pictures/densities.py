"""A generative model's picture of each class, beside the rows that it was fitted to."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.abilities import HasAxes, HasDensities
from engine.classifiers.algebra import blocks
from engine.classifiers.gaussians import Gaussians
from engine.data.dataset import Dataset
from engine.data.limits import check_magnitude
from engine.data.schema import Column
from engine.maps.plane import plane_of
from engine.maps.scatter import Scatter, scatter_of
from engine.pictures.rug import histogram
from engine.progress import Progress
from engine.selecting import largest
from engine.wording import percent

_MOST_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Bells:
    """Along one number."""

    column: Column
    gaussians: Gaussians
    edges: Floats
    heights: Floats  # classes by bins


@dataclass(frozen=True, eq=False)
class Shares:
    """Over the commonest levels of one category."""

    column: Column
    levels: Ints
    shares: Floats  # classes by levels


def one_predictor(model: HasDensities, data: Dataset, predictor: int) -> Bells | Shares:
    if data.schema.predictors[predictor].is_category:
        shares = model.level_shares(data, predictor)
        levels = np.sort(largest(shares.sum(axis=0), _MOST_LEVELS))
        return Shares(data.schema.predictors[predictor], levels, shares[:, levels])
    return bells(model.gaussians(data, [predictor]), data, predictor)


def bells(gaussians: Gaussians, data: Dataset, predictor: int) -> Bells:
    """Each class's histogram takes the area of its prior, as its bell does."""
    check_magnitude(data.schema.names[predictor], data.x[:, predictor])
    edges, heights = histogram(data.x[:, predictor], data.y, data.row_weights, len(data.schema.classes))
    areas = heights[gaussians.classes].sum(axis=1) * (edges[1] - edges[0])
    heights[gaussians.classes] *= (gaussians.priors / np.where(areas > 0, areas, 1))[:, None]
    return Bells(data.schema.predictors[predictor], gaussians, edges, heights)


def on_axes(model: HasAxes, data: Dataset, progress: Progress) -> tuple[Bells, Scatter | None]:
    """The bells along the first discriminant axis, and the rows on the first two if there are two."""
    parts = []
    for rows in blocks(*data.x.shape):
        progress.check()
        parts.append(model.project(data.x[rows])[:, :2])
    columns = tuple(
        Column(f"LD{i + 1} ({percent(share)} of the separation)")
        for i, share in enumerate(model.axis_shares[:2])
    )
    turned = replace(data, schema=replace(data.schema, predictors=columns), x=np.concatenate(parts))
    names = turned.schema.names
    scatter = scatter_of(turned, plane_of(turned, names[0], names[1])) if len(names) > 1 else None
    return bells(model.axis_gaussians(), turned, 0), scatter
