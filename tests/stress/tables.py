"""Small files that are hard on the app."""

import numpy as np
import pandas as pd

# Each name starts with a mark, so that one that was read as markup can be told by what follows the mark.
MARK = "«"
NAMES = tuple(MARK + name for name in ("<=50K", "<b>x</b>", "a&b", "&lt;i", "<i>y", "%s{0}\\1"))
FORMULA = "=1+1"


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


def mixed(classes, rows=60, tag=""):
    """Numbers, categories and gaps; a number to predict if there are no classes. `tag` is in every name."""
    rng = np.random.default_rng(classes)
    y = np.arange(rows) % (classes or 5)
    columns = {f"x{j}": (y * (j % 3) + rng.normal(size=rows)).round(2) for j in range(2 + classes % 3)}
    columns["x1"][::9] = np.nan
    columns["group"] = [None if i % 13 == 5 else f"{tag}g{(k + (i % 7 == 0)) % 3}" for i, k in enumerate(y)]
    columns["y"] = [f"{tag}c{k}" for k in y] if classes else (y + rng.normal(size=rows)).round(2)
    return pd.DataFrame(columns).add_prefix(tag)


def marked_up(classes):
    """Names and labels that look like markup, shortcuts, formats and formulas."""
    frame = mixed(classes).assign(more=np.arange(60) % 11)
    frame["group"] = frame["group"].map({"g0": NAMES[1], "g1": NAMES[2], "g2": FORMULA})
    if classes:
        frame["y"] = frame["y"].map({f"c{k}": name for k, name in enumerate((*NAMES[:3], FORMULA))})
    names = {"x0": NAMES[0], "x1": NAMES[1], "x2": FORMULA, "x3": NAMES[5], "group": NAMES[2], "y": NAMES[4]}
    return frame.rename(columns=names | {"more": NAMES[3]})


def _degenerate():
    rng = np.random.default_rng(0)
    y = np.repeat(["a", "b"], 12)
    x, z = (y == "b") * 8 + rng.normal(size=24), rng.normal(size=24)
    plain = pd.DataFrame({"x": x, "z": z, "y": y})
    wide = pd.DataFrame(rng.normal(size=(8, 40)) + x[8:16, None]).add_prefix("x")
    return {
        "two rows": plain.iloc[[0, -1]],
        "three rows": plain.iloc[[0, 1, -1]],
        "only constants": plain.assign(x=0.1, z="one"),
        "constant and empty columns": plain.assign(z=0.1, empty=np.nan, level="one"),
        "nearly empty columns": plain.assign(x=[1, *[np.nan] * 22, 2], z=np.where(y == "a", np.nan, z)),
        "one category": pd.DataFrame({"x": np.where(x > 4, "p", "q"), "y": y}),
        "duplicate rows": plain.iloc[[0, -1] * 12],
        "contradictory rows": plain.assign(x=[0, 1] * 12, z=[0, 0, 1, 1] * 6),
        "a class of one": plain.assign(y=["c", *y[1:]]),
        "one positive": plain.assign(y=["a"] * 23 + ["b"]),
        "more columns than rows": wide.assign(y=y[8:16]),
        "huge values": plain.assign(x=(x - 4) * 2e307, z=z * 1e200),
        "tiny values": plain.assign(x=x * 1e-300, z=z * 1e-320),
        "a huge offset": plain.assign(x=x + 1e15, z=1 + (z > 0) * 2.3e-16),
        "two numbers": plain.assign(y=z).iloc[[0, -1]],
        "a nearly constant number": plain.assign(y=[0.5] * 23 + [1.5]),
        "an exact line": plain.assign(y=2 * x),
        "huge numbers": plain.assign(y=x * 1e300),
        "large numbers": plain.assign(y=x * 1e90),
        "tiny numbers": plain.assign(y=x * 1e-300),
    }


DEGENERATE = _degenerate()
