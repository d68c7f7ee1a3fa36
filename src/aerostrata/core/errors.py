"""The one exception that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """A file or a setting cannot be used.

    Its text is worded for Python. The command line and the app word the same fields their own way.

    Attributes:
        cause: What is wrong.
        remedy: How to fix it. It names any setting by `aerostrata.core.settings.setting`.
        file: The file or sheet at fault, if one is.
        setting: The keyword that would fix it, such as "timezone", if one does.
        choices: The values of that setting that would, where they can be listed.
    """

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        file: str | None = None,
        setting: str | None = None,
        choices: Iterable[str] = (),
    ) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.file = cause, remedy, file
        self.setting, self.choices = setting, tuple(choices)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.file and f"{self.file}:", self.cause, self.remedy]))
