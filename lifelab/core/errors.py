"""What LifeLab raises and warns of."""


class PatternError(ValueError):
    """Input that LifeLab cannot use, with the cause and, where known, the source and line."""

    def __init__(self, cause: str, line: int | None = None, source: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.source = source

    def __str__(self) -> str:
        where = [self.source] if self.source else []
        if self.line is not None:
            where.append(f"line {self.line}")
        return ": ".join([*where, self.cause])


class PatternWarning(UserWarning):
    """A pattern was read or written, but something in it did not carry over."""


class Cancelled(Exception):
    """The user stopped a piece of work before it had a result."""


def quoted(text: str, limit: int = 40) -> str:
    """A user's text made short and printable, for a message of one line."""
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:limit])
    return f"'{shown}{'...' if len(text) > limit else ''}'"
