"""The compiled grower, one idea a file. `growth.grow` is its one kernel, called by `trees.grower`."""
