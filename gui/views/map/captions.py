"""A map in words."""

from collections.abc import Sequence

from engine.maps.scatter import Scatter
from engine.maps.surface import Rule
from engine.wording import counted, number, quoted
from gui.marks import Marks
from gui.views.map.panel import Panel


def reading(scatter: Scatter, rules: Sequence[Rule], rings: bool, sliced: bool) -> str:
    schema = scatter.data.schema
    if not schema.classes:
        name = quoted(schema.target.name)
        if scatter.plane.shows_curve:
            return f"The line is the predicted {name}."
        return f"The points have the colour of the observed {name}, and the ground that of the predicted."
    if len(schema.classes) == 2:
        positive = quoted(schema.classes[rules[0].positive])
        shared = len({rule.threshold for rule in rules}) == 1
        threshold = number(rules[0].threshold, 3) if shared else "each model’s own threshold"
        colour = f"The boundary is where the score of {positive} passes {threshold}"
    else:
        colour = "Each region has the colour of its predicted class"
    mistakes = " Rings are mistakes" + (
        ", judged on each row’s own values, not the slice’s." if sliced else "."
    )
    return f"{colour}; a stronger colour is surer.{mistakes if rings else ''}"


def marking(panels: Sequence[Panel], marks: Marks) -> str:
    """Names the node whose rows are marked, if they are a node's."""
    for panel in panels:
        if panel.picture and panel.picture.links and panel.node is not None:
            return panel.picture.links.sentence(panel.node)
    return f"{counted(len(marks.row_ids), 'row')} marked: {marks.description}." if len(marks.row_ids) else ""
