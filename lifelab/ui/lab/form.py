"""The fields for a search's parameters, built from its declaration."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from lifelab.core import Pattern, PatternError, parse_count
from lifelab.jobs.executors import local_cores
from lifelab.searches import parameters as kinds
from lifelab.searches.parameters import InForm
from lifelab.searches.specification import Mode, Search
from lifelab.ui.controls import choice_box, column, described, fields, spin_box

Field = QCheckBox | QComboBox | QSpinBox | QLineEdit


def _field_for(parameter: kinds.Parameter) -> Field:
    match parameter:
        case kinds.Flag():
            return described(QCheckBox(), parameter.label, parameter.help)
        case kinds.Choice():
            return choice_box(parameter.label, parameter.choices, parameter.help)
        case kinds.Number(span=span):
            return described(spin_box(span[0], span[0], span[-1]), parameter.label, parameter.help)
    line = described(QLineEdit(), parameter.label, parameter.help)
    if isinstance(parameter, kinds.Text | kinds.Count):
        line.setPlaceholderText(parameter.placeholder)
    return line


def _fill(field: Field, value: Any) -> None:
    if isinstance(field, QCheckBox):
        field.setChecked(value)
    elif isinstance(field, QComboBox):
        field.setCurrentText(value)
    elif isinstance(field, QSpinBox):
        field.setValue(value)
    elif isinstance(value, tuple):
        field.setText(", ".join(each if isinstance(each, str) else each.name for each in value))
    else:
        field.setText(f"{value:,}" if isinstance(value, int) else str(value))


def _change_of(field: Field) -> SignalInstance:
    if isinstance(field, QCheckBox):
        return field.toggled
    if isinstance(field, QComboBox):
        return field.currentIndexChanged
    return field.textChanged


def _value_of(field: Field, parameter: kinds.Parameter) -> object:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QComboBox):
        return field.currentText()
    if isinstance(field, QSpinBox):
        return field.value()
    text = field.text()
    if isinstance(parameter, kinds.Count):
        is_left_out = parameter.placeholder and not text.strip()
        return None if is_left_out else parse_count(text)
    if isinstance(parameter, kinds.SeveralPatterns):
        return parameter.names_in(text)
    # The window has no standard input for "-" to read.
    if isinstance(parameter, kinds.OnePattern) and text.strip() in ("", "-"):
        raise PatternError(f"name the {parameter.label.lower()}, such as block or eater 1")
    return text


class ParameterForm(QWidget):
    """A field for each parameter, in `fields`, and a choice of the search's modes if it has any."""

    edited = Signal()

    def __init__(self, kind: type[Search[Any]], on_enter: Callable[[], object]) -> None:
        super().__init__()
        self._modes = kind.modes
        self.parameters = {name: each for name, each in kind.parameters().items() if each.in_form is not InForm.NEVER}
        self.fields: dict[str, Any] = {name: _field_for(each) for name, each in self.parameters.items()}
        self._rows = fields({self.parameters[name].label: field for name, field in self.fields.items()}, on_enter)
        self._shows_options = False
        self.mode_choice = choice_box("Kind of experiment", (mode.title for mode in kind.modes))
        self.mode_choice.currentIndexChanged.connect(self._show_fields)
        self.setLayout(column(self.mode_choice, self._rows))
        self.mode_choice.setVisible(bool(kind.modes))
        first_values = {name: each.suggestion or getattr(kind, name, None) for name, each in self.parameters.items()}
        self.fill(first_values | {"workers": local_cores()})
        self._show_fields()
        # Whether a field has changed since the page last started a search, or showed one.
        self.is_edited = False
        for field in self.fields.values():
            _change_of(field).connect(self._note_edit)

    def _note_edit(self) -> None:
        self.is_edited = True
        self.edited.emit()

    @property
    def mode(self) -> Mode | None:
        return self._modes[self.mode_choice.currentIndex()] if self._modes else None

    def choose_mode(self, mode: Mode) -> None:
        self.mode_choice.setCurrentIndex(self._modes.index(mode))

    def show_options(self, shown: bool) -> None:
        self._shows_options = shown
        self._show_fields()

    def fill(self, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            if name in self.fields and value is not None:
                _fill(self.fields[name], value)

    def set_up_as(self, search: Search[Any]) -> None:
        """Show a search's parameters, in the first mode that has them. A pattern counts as a selection."""
        values = {name: getattr(search, name) for name in self.fields if name not in ("workers", "scheduler")}
        patterns = {name for name, value in values.items() if isinstance(value, Pattern)}
        given = {name for name, value in values.items() if value != getattr(type(search), name, None)} - patterns
        for mode in self._modes:
            if given <= set(mode.parameters) and patterns <= {mode.selection_as}:
                self.choose_mode(mode)
                break
        self.fill({name: value for name, value in values.items() if name not in patterns})
        self.is_edited = False

    def values(self) -> dict[str, Any]:
        """The parameters as they are set up; raises PatternError if a field will not do."""
        return {name: _value_of(self.fields[name], each) for name, each in self.parameters.items() if self._uses(name)}

    def _is_option(self, name: str) -> bool:
        return self.parameters[name].in_form is InForm.UNDER_OPTIONS

    def _uses(self, name: str) -> bool:
        return not self.mode or name in self.mode.parameters or self._is_option(name)

    def _show_fields(self) -> None:
        for name, field in self.fields.items():
            is_folded_away = self._is_option(name) and not self._shows_options
            self._rows.setRowVisible(field, self._uses(name) and not is_folded_away)
