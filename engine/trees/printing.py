"""A tree and its cp table as plain values and as text in rpart's layout."""

from typing import Any

from engine.arrays import Floats
from engine.data.schema import Schema
from engine.selecting import largest
from engine.trees.abilities import CpTable
from engine.trees.tree import Tree
from engine.trees.wording import number_text, split_text
from engine.wording import aligned, number

_MOST_LISTED = 20


def prediction(tree: Tree, node: int, schema: Schema) -> str | float:
    return schema.classes[tree.label[node]] if schema.classes else float(tree.value[node])


def _plain_test(tree: Tree, node: int, schema: Schema, x: Floats | None = None) -> str:
    """The test that leads into a node."""
    if node == 0:
        return "root"
    return split_text(tree.split(tree.parent[node]), tree.side(node), schema, x, ascii_only=True)


def node_records(tree: Tree, schema: Schema) -> list[dict[str, Any]]:
    """In rpart's order and numbering. As there, `split` is the test that leads into the node."""
    assert tree.size is not None
    return [
        {
            "id": tree.numbers[node],
            "n": int(tree.size[node]),
            "split": _plain_test(tree, node, schema),
            "prediction": prediction(tree, node, schema),
            "leaf": not tree.left[node],
        }
        for node in tree.preorder
    ]


def tree_text(tree: Tree, schema: Schema, x: Floats | None = None) -> str:
    """A tree with node statistics, laid out as `print` shows an rpart fit."""
    assert tree.size is not None and tree.risk is not None
    heading = "loss, yval, (yprob)" if schema.classes else "deviance, yval"
    lines = [f"n= {tree.size[0]}", "", f"node), split, n, {heading}", "      * denotes terminal node", ""]
    width = len(str(max(tree.numbers)))
    for node in tree.preorder:
        if schema.classes and tree.shares is not None:
            shares = " ".join(f"{share:.7f}" for share in tree.shares[node])
            outcome = f"{prediction(tree, node, schema)} ({shares})"
        else:
            outcome = number_text(tree.value[node], 7)
        lines.append(
            f"{'  ' * tree.depth[node]}{tree.numbers[node]:>{width}}) {_plain_test(tree, node, schema, x)} "
            f"{tree.size[node]} {number_text(tree.risk[node], 7)} {outcome}{'' if tree.left[node] else ' *'}"
        )
    return "\n".join(lines)


def cp_records(table: CpTable) -> list[dict[str, float]]:
    names = ("cp", "nsplit", "rel_error", "xerror", "xstd")
    return [{name: getattr(table, name)[row].item() for name in names} for row in range(len(table))]


def cp_text(table: CpTable, chosen_row: int) -> str:
    errors = {"rel error": table.rel_error} | (
        {"xerror": table.xerror, "xstd": table.xstd} if table.validated else {}
    )
    rows = [
        [f"{row + 1}", f"{table.cp[row]:.6g}", f"{table.nsplit[row]}"]
        + [f"{column[row]:.6f}" for column in errors.values()]
        + ["<- this tree" * (row == chosen_row)]
        for row in range(len(table))
    ]
    return aligned([["", "CP", "nsplit", *errors, ""], *rows])


def importance_record(importance: Floats, schema: Schema) -> dict[str, float]:
    """The predictors that have any, the most important first."""
    return {schema.names[j]: float(importance[j]) for j in largest(importance) if importance[j] > 0}


def importance_text(importance: Floats, schema: Schema) -> str:
    ranked = list(importance_record(importance, schema).items())
    if not ranked:
        return "Variable importance: none, as there is no split"
    rows = [
        [name, number(value, 6), f"{value / float(importance.sum()):.0%}"]
        for name, value in ranked[:_MOST_LISTED]
    ]
    rest = f"\nand {len(ranked) - _MOST_LISTED:,} more" * (len(ranked) > _MOST_LISTED)
    return f"Variable importance\n{aligned(rows)}{rest}"
