"""Works round Wine's own gaps. `scripts/test-wine` has every Python process under Wine run this first."""

import sys


def ignore_desktop_settings(event: str, arguments: tuple) -> None:
    """Qt aborts when it asks Wine for the desktop's colours. Only a process that loads widgets is to load Qt."""
    if event == "import" and arguments[0] == "PySide6.QtWidgets":
        from PySide6.QtGui import QGuiApplication

        QGuiApplication.setDesktopSettingsAware(False)


sys.addaudithook(ignore_desktop_settings)
