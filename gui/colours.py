"""The colour tokens, light and dark."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    hover: str
    selection: str
    border: str
    control: str
    ink: str
    muted: str
    faint: str
    accent: str
    accent_fill: str
    warning: str
    warning_fill: str
    classes: tuple[str, ...]
    models: tuple[str, ...]


# Classes take Okabe and Ito's colour-blind-safe hues; models take others, after Paul Tol's.
LIGHT = Colours(
    window="#f3f5f4",
    surface="#ffffff",
    hover="#f0f3f2",
    selection="#dcefe7",
    border="#e0e5e3",
    control="#c9d1ce",
    ink="#1c2522",
    muted="#59655f",
    faint="#9aa5a0",
    accent="#17795b",
    accent_fill="#17795b",
    warning="#a34a00",
    warning_fill="#fdf0dc",
    classes=("#0072b2", "#e08a00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#a89b00", "#6b6b6b"),
    models=(
        "#5145b5",
        "#b02f72",
        "#127a6b",
        "#99822b",
        "#cc4f4f",
        "#2f9bc1",
        "#7a5230",
        "#6f7f8c",
        "#5c8a1f",
        "#9a3fbf",
        "#1f3f73",
        "#d1701c",
    ),
)
DARK = Colours(
    window="#151a19",
    surface="#1e2423",
    hover="#28302e",
    selection="#27463b",
    border="#2f3836",
    control="#46524e",
    ink="#e7ecea",
    muted="#a3afaa",
    faint="#6b7873",
    accent="#55c79f",
    accent_fill="#1f8766",
    warning="#f3b562",
    warning_fill="#3d2f17",
    classes=("#4aa3df", "#f0a830", "#2fc496", "#e094c0", "#a5dcfa", "#f07b36", "#ddd045", "#a8a8a8"),
    models=(
        "#a59cf5",
        "#e678b4",
        "#44c2a6",
        "#d4bd5c",
        "#f08484",
        "#6cc9ea",
        "#c39a72",
        "#9fb0bd",
        "#a3cf62",
        "#d38df0",
        "#6f97e0",
        "#f5a25d",
    ),
)
