"""Keys as this system has them. They are written for Linux and Windows, and Qt reads Ctrl as a Mac's Command."""

import re
import sys

# macOS keeps Command with Space, Tab and M for itself, and its delete key sends Backspace. Meta is its Control key.
_ON_MAC = {
    "Ctrl+Space": "Alt+Space",
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    "Ctrl+M": "Ctrl+Shift+M",
    "Backspace": "",
    **{f"{held}Del": f"{held}Backspace {held}Del" for held in ("", "Shift+", "Ctrl+")},
}
_MAC_SYMBOLS = {"Ctrl+": "⌘", "Alt+": "⌥", "Meta+": "⌃", "Shift+": "⇧"}


def is_mac() -> bool:
    return sys.platform == "darwin"


def platform_keys(keys: str) -> list[str]:
    """The shortcuts of a list that is separated by spaces, as Qt names them."""
    if not is_mac():
        return keys.split()
    return [own for key in keys.split() for own in _ON_MAC.get(key, key).split()]


def with_platform_keys(hint: str) -> str:
    """A text of our own, with each shortcut in it as this system writes it."""
    if not is_mac():
        return hint
    hint = re.sub(r"Ctrl\+[\w+]+", lambda key: platform_keys(key[0])[0], hint)
    return re.sub(r"(?:Ctrl|Alt|Meta|Shift)\+", lambda held: _MAC_SYMBOLS[held[0]], hint)
