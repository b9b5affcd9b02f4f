"""A round in words."""

from functools import partial

from engine.evaluation.text import error_text
from engine.maps.rounds import Frame, Step
from engine.run import Partition
from engine.wording import counted, fixed, number, percent, quoted


def step_note(step: Step) -> str:
    if step.round.error is None:
        return f"{number(step.round.say)} of each step is taken (the learning rate)"
    return f"Weighted error {percent(step.round.error)}, say α = {fixed(step.round.say, 2)}"


def error_note(frame: Frame) -> str:
    run = frame.film.run
    shown = partial(error_text, run.data.schema)
    errors = [
        f"{shown(found.staged_errors[min(frame.stages, len(found.staged_errors)) - 1])} {found.partition}"
        for found in dict.fromkeys((run.on(), run.on(Partition.TRAINING)))
        if found.staged_errors is not None
    ]
    return f"{'Error' if run.data.schema.classes else 'MSE'} {', '.join(errors)}"


def step_sentence(frame: Frame, step: Step) -> str:
    played, training = step.round, frame.film.run.training
    if played.wrong is not None:
        wrong = f"{int(played.wrong.sum()):,} of {counted(len(training), 'training row')}"
        return (
            f"A point’s area is its row’s weight. The new tree gets {wrong} wrong (ringed), "
            "and those weigh more in the next round."
        )
    if not training.schema.classes:
        return (
            "The new tree is fitted to the residuals (a point’s area): what earlier rounds left unexplained."
        )
    label = quoted(training.schema.classes[step.chart.ends[1]])
    others = f" Each class gets a tree: this is the one for {label}." if len(played.trees) > 1 else ""
    return (
        "A point’s area is its row’s residual: how far its probability still is from the truth. "
        f"The new tree raises or lowers the score of {label} to shrink them.{others}"
    )


def comparison_sentence(stages: int) -> str:
    return (
        f"The boosters after {counted(stages, 'round')}, and the forest with as many trees. "
        "A stump uses one predictor at a time; a tree of depth 2 can combine two."
    )
