"""The small numbers that a Tree's arrays hold."""

# Sides. A row with NO_SIDE is left to the surrogates, then to `Tree.missing`, and at last stays at its node.
LEFT, RIGHT, NO_SIDE = 0, 1, 2

# Tests. The first two equal the side that takes x < cut.
BELOW_LEFT, BELOW_RIGHT, LEVELS = 0, 1, 2

# What decided a step. A surrogate is named by its rank, from 0.
BY_PRIMARY, BY_DEFAULT = -1, -2

# In place of the node where a row ends: the row is not for this tree.
UNWANTED = -1
