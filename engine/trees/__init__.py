"""The flat Tree, and growing, pruning and routing it."""
