"""The tree as text to read and copy."""

from PySide6.QtGui import QGuiApplication, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

from engine.trees.rules import rpart_text, rules_text
from engine.wording import counted
from gui.theme import theme
from gui.tree_parts.one_tree_view import OneTreeView
from gui.widgets.card import Card
from gui.widgets.controls import button, row
from gui.workspace import Workspace

_MOST_LINES = 1200  # more would take the window too long to lay out


class _Outcomes(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if text.startswith(("then ", "Always ")):
            bold = QTextCharFormat()
            bold.setFontWeight(theme.font(bold=True).weight())
            self.setFormat(0, text.rfind("  (node "), bold)


class LongText(QPlainTextEdit):
    """Shows the start of a text of any length, and copies all of it."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.whole_text = ""

    def show_text(self, text: str) -> None:
        if text != self.whole_text:
            self.whole_text = text
            lines = text.split("\n", _MOST_LINES)
            if len(lines) > _MOST_LINES:
                lines[-1] = "… The copy has all the rest."
            self.setPlainText("\n".join(lines))

    def copy_all(self) -> None:
        QGuiApplication.clipboard().setText(self.whole_text)


class RulesView(OneTreeView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.rules, self.listing = LongText(), LongText()
        self.listing.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._outcomes = _Outcomes(self.rules.document())
        rules = Card(
            "Rules",
            self.rules,
            self.member_picker,
            button("Copy rules", self.rules.copy_all),
            exportable=False,
        )
        listing = Card(
            "As rpart prints it", self.listing, button("Copy text", self.listing.copy_all), exportable=False
        )
        self.setLayout(row(rules, listing, stretch=(2, 3)))

    def refresh(self) -> None:
        self.listing.setFont(theme.fixed_font())
        if (study := self.study()) is None:
            return
        chart = study.chart
        texts = self.compute(
            "Writing the rules", study, lambda progress: (rules_text(chart, progress), rpart_text(chart))
        )
        if texts is None and not self.background.problem:
            return
        rules, listing = texts or ("", "")
        self.rules.show_text(rules)
        self.listing.show_text(listing)
        gaps = "a fixed side" if study.is_member else "the surrogates"
        self.say(
            f"{self.tree_name} as {counted(chart.tree.leaf_count, 'rule')}, one a leaf, "
            "with the training rows that each covers. "
            f"A row that misses a value goes by {gaps}, which the rules leave out.",
            study.warning,
        )
