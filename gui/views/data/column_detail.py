"""One column: how it is spread by class, and its kind and role."""

from dataclasses import replace

from engine.data.choices import Choices, chosen_kind, with_kind
from engine.data.distribution import Distribution
from engine.data.limits import MOST_LEVELS
from engine.data.prepare import Prepared
from engine.data.schema import Kind
from engine.data.uses import Use, with_use
from gui.marks import NO_MARKS, Marks
from gui.views.data.column_list import why
from gui.views.data.dialogs import OrderDialog, TwoClassDialog
from gui.views.data.distribution_plot import DistributionPlot
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, Segments, ShortLabel, button, column, row
from gui.workspace import Workspace


class ColumnDetail(Card):
    def __init__(self, workspace: Workspace) -> None:
        self.plot = DistributionPlot()
        self.scale = Segments("Bar length", {False: "Rows", True: "Shares"}, lambda _: self._draw())
        super().__init__("", self.plot, self.scale)
        self.workspace = workspace
        self._prepared: Prepared | None = None
        self._spread: Distribution | None = None
        self.summary = ShortLabel(role="muted")
        self.reason = Label(role="warning", wrap=True)
        self.kind = Picker("Kind", on_pick=self._pick_kind)
        self.use = Picker("Role", {use: use.value for use in Use}, self._pick_use)
        self.task = Picker("Predict as", {True: "Classes", False: "A number"}, self._pick_task)
        self._kind_label, self._use_label = Label("Kind", role="muted"), Label("Role", role="muted")
        self.order = button("Order…", self._ask_order, tip="Put the labels in order, from low to high.")
        self.two_class = button(
            "Two classes…", self._ask_two_class, tip="One class against the rest, or the numbers above a cut."
        )
        self.body.insertLayout(1, column(self.summary, self.reason, spacing=0, margins=(6, 0, 6, 0)))
        controls = (
            self._kind_label,
            self.kind,
            self.task,
            self._use_label,
            self.use,
            None,
            self.order,
            self.two_class,
        )
        self.body.addLayout(row(*controls, spacing=6, margins=(6, 2, 2, 2)))
        self.plot.bar_chosen.connect(self._mark)

    def show_column(self, prepared: Prepared, use: Use, spread: Distribution) -> None:
        self._prepared, self._spread = prepared, spread
        name, classes = spread.column.name, prepared.data.schema.classes
        read_as, kind = prepared.table.column(name).kind, chosen_kind(prepared.table, prepared.choices, name)
        is_target = use == Use.TARGET
        by_class = classes and not is_target
        self.set_title(f"{name}, by {prepared.choices.target}" if by_class else name)
        self.summary.setText(spread.summary)
        self.reason.show_text(why(prepared, name, use))
        self.kind.set_options(
            {each: each.capitalize() for each in (read_as, Kind.NUMBER, Kind.CATEGORY)}, kind
        )
        self.use.set_value(use)
        self.task.set_value(bool(classes))
        numbers_to_predict = is_target and kind == read_as == Kind.NUMBER
        self._kind_label.setText("Predict" if numbers_to_predict else "Kind")
        for control, shown in (
            (self.kind, not numbers_to_predict),
            (self.task, numbers_to_predict),
            (self._use_label, not is_target),
            (self.use, not is_target),
            (self.order, kind == Kind.CATEGORY and 1 < len(spread.column.levels) <= MOST_LEVELS),
            (self.two_class, is_target and (len(classes) != 2 or prepared.choices.two_class is not None)),
            (self.scale, bool(by_class)),
        ):
            control.setVisible(shown)
        self._draw()

    @property
    def _shown(self) -> tuple[Prepared, Distribution]:
        assert self._prepared and self._spread
        return self._prepared, self._spread

    def _draw(self) -> None:
        prepared, spread = self._shown
        shares = self.scale.value and not self.scale.isHidden()
        self.plot.show_distribution(spread, prepared.data.schema.classes, shares)

    def _change(self, text: str, choices: Choices) -> None:
        if choices != self.workspace.choices:
            self.workspace.change_data(text, choices)

    def _pick_kind(self, kind: Kind) -> None:
        prepared, spread = self._shown
        name = spread.column.name
        if kind != chosen_kind(prepared.table, self.workspace.choices, name):
            self._change("Change kind", with_kind(prepared.table, self.workspace.choices, name, kind))

    def _pick_use(self, use: Use) -> None:
        prepared, spread = self._shown
        self._change(
            "Change role", with_use(prepared.table, self.workspace.choices, [spread.column.name], use)
        )

    def _pick_task(self, as_classes: bool) -> None:
        self._change(
            "Change what is predicted", replace(self.workspace.choices, as_classes=as_classes, two_class=None)
        )

    def _ask_order(self) -> None:
        OrderDialog(self, self.workspace, self._shown[1].column).open()

    def _ask_two_class(self) -> None:
        TwoClassDialog(self, self.workspace, *self._shown).open()

    def _mark(self, bar: int) -> None:
        prepared, spread = self._shown
        description = f"{spread.column.name} is {spread.bars[bar]}"
        again = description == self.workspace.marks.description
        self.workspace.mark(
            NO_MARKS if again else Marks(prepared.data.row_ids[spread.row_bars == bar], description)
        )
