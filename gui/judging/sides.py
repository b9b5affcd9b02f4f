"""What the two sides of a threshold are called and how they are coloured."""

from dataclasses import dataclass

from engine.run import GivenScore, Run
from engine.wording import quoted
from gui.theme import theme


@dataclass(frozen=True)
class Sides:
    """The negative side, then the positive."""

    names: tuple[str, str]
    colours: tuple[str, str]
    score_label: str

    @classmethod
    def of(cls, run: Run, positive: int) -> "Sides":
        classes = run.data.schema.classes
        name, colour = classes[positive], theme.class_colour(positive)
        label = f"Score for {quoted(name)}"
        if isinstance(run.model, GivenScore) and run.calibrator is None:
            label = run.model.score_name(run.data.schema, positive)
        if len(classes) == 2:
            return cls((classes[1 - positive], name), (theme.class_colour(1 - positive), colour), label)
        return cls((f"not {name}", name), (theme.colours.faint, colour), label)
