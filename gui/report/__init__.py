"""The report: the window's own views, drawn off screen, among the facts of the project."""
