"""The fields for an experiment's parameters."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, Generic

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from lifelab.core import PatternError, parse_count
from lifelab.editor.workspace import Workspace
from lifelab.lab.experiments import Experiment, Outcome, Parameter
from lifelab.ui.controls import choice_box, column, described, fields, spin_box


def _field(parameter: Parameter, default: Any) -> Any:
    first = parameter.suggestion or default
    if isinstance(default, bool):
        return described(QCheckBox(), parameter.label, parameter.help)
    if parameter.choices:
        box = choice_box(parameter.label, parameter.choices, parameter.help)
        box.setCurrentText(first or "")
        return box
    if span := parameter.span:
        return described(spin_box(first or span[0], span[0], span[-1]), parameter.label, parameter.help)
    return described(QLineEdit(first or ""), parameter.label, parameter.help)


class ParameterForm(QWidget, Generic[Outcome]):
    """A field for each parameter, in `fields`, and a choice of the experiment's modes if it has any."""

    def __init__(self, kind: type[Experiment[Outcome]], workspace: Workspace, on_enter: Callable[[], object]) -> None:
        super().__init__()
        self._kind, self._workspace, self._parameters = kind, workspace, kind.parameters()
        self.fields = {name: _field(each, getattr(kind, name, None)) for name, each in self._parameters.items()}
        self.rows = fields({self._parameters[name].label: field for name, field in self.fields.items()}, on_enter)
        self.mode = choice_box("Kind of experiment", kind.modes)
        self.mode.currentIndexChanged.connect(lambda: self.show_fields(self._used))
        self.setLayout(column(self.mode, self.rows))
        self.mode.setVisible(bool(kind.modes))
        self.show_fields(self._used)

    @property
    def _used(self) -> Collection[str]:
        return self._kind.modes.get(self.mode.currentText(), self.fields)

    def show_fields(self, names: Collection[str]) -> None:
        for name, field in self.fields.items():
            self.rows.setRowVisible(field, name in names)

    def experiment(self) -> Experiment[Outcome]:
        """The experiment as it is set up; raises PatternError if a field will not do."""
        return self._kind(**{name: self._value(name) for name in self._used})

    def _value(self, name: str) -> object:
        if name in ("selection", "product"):
            tab = self._workspace.tab
            if not tab.selection or not tab.frame:
                raise PatternError(
                    f"select the {'target' if name == 'selection' else name} first: double-click it on the board"
                )
            return partial(tab.frame.pattern.inside, tab.area)
        parameter, field = self._parameters[name], self.fields[name]
        if isinstance(field, QCheckBox):
            return field.isChecked()
        if parameter.choices or parameter.span:
            return field.currentText() if parameter.choices else field.value()
        if parameter.metavar == "PATTERN" and field.text().strip() in ("", "-"):
            raise PatternError(f"name the {parameter.label.lower()}, such as block or eater 1")
        return parse_count(field.text()) if parameter.metavar == "N" else field.text()
