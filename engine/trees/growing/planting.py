"""What comes before and after each tree of a batch."""

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.dividing import open_node
from engine.trees.growing.records import Bench, Packed, Record, Records


@bare_subroutine
def plant(bag: Ints, cases: Records, bench: Bench, root: Record, rules: Record) -> None:
    """Open a root with the rows that have copies. Nothing of the tree before may show in this one."""
    count = 0
    for row in range(len(bag)):
        cases[at(row)].copies, bench.rows[at(count)] = bag[at(row)], row
        count += bag[at(row)] > 0
    for variable in range(len(bench.flat_until)):
        bench.flat_until[at(variable)] = 0
    if not rules.cart:
        for variable in range(len(bench.variables)):
            bench.variables[at(variable)] = variable
    root.home_first = root.home_stop = 0
    open_node(root, root, -1, 0, 0, count)


@bare_subroutine
def pack(nodes: Records, packed: Packed, state: Record) -> None:
    root = state.packed
    for index in range(state.nodes):
        node, place = nodes[at(index)], at(root + index)
        packed.left[place], packed.variable[place] = node.left + root * (node.left > 0), node.variable
        packed.cut[place], packed.test[place], packed.missing[place] = node.cut, node.test, node.missing
        packed.label[place], packed.value[place] = node.label, node.value
        packed.improvement[place] = node.improvement
    state.packed += state.nodes
