"""Remembering that a credential has been shown, for the schemes in which two showings link.

All of a credential's copies in one process learn of a showing at once. Other processes learn of it
from the files that the credential was loaded from or saved to.
"""

from contextlib import nullcontext, suppress
from pathlib import Path

from groupsig.core.errors import DecodeError, OutputError
from groupsig.core.files import check_writable, digest, kept_copies, update_privately
from groupsig.schemes.common import saved_file
from groupsig.schemes.common.envelope import Envelope

_shown: dict[str, object] = {}  # by digest; setdefault is atomic, so one thread alone is first


class Showings:
    """The record of one credential, which is known by its bytes before and after a showing."""

    def __init__(self, before: bytes, after: bytes, shown: bool) -> None:
        self._before, self._after, self._shown = before, after, shown
        self._digest = digest(before)
        self.paths: set[str] = set()
        """Where it has been loaded from or saved to."""

    def __bytes__(self) -> bytes:
        return self._after if self._shown or self._digest in _shown else self._before

    def begin(self) -> None:
        """It has just been issued. A seeded cell that runs again issues the same one afresh."""
        _shown.pop(self._digest, None)

    def add(self, linkable: bool) -> bool:
        """Note a showing, and return whether it is the first.

        Unless the user accepts a link, a file that cannot be written raises, and nothing is noted.
        """
        if self._shown:
            return False
        files = [file for path in sorted(self.paths) if (file := self._holder(Path(path)))]
        for file in () if linkable else files:
            try:
                check_writable(file)
            except OutputError as error:
                raise OutputError(
                    f"{error}. The file must record that its credential has been shown. Make it "
                    "writable, or accept that showings may link with show(..., linkable=True)."
                ) from None
        mine = object()
        first, self._shown = _shown.setdefault(self._digest, mine) is mine, True
        for file in files:
            with suppress(OutputError) if linkable else nullcontext():
                first &= update_privately(file, self._marked)
        return first

    def _holder(self, path: Path) -> Path | None:
        """The file or, if something else has been saved over it, the copy that was kept."""
        for file in filter(Path.is_file, (path, *kept_copies(path))):
            with suppress(DecodeError):
                if saved_file.read(file)[1] in (self._before, self._after):
                    return file
        return None

    def _marked(self, file: Path) -> str | None:
        """The file's new text, unless another process has been there first."""
        document, data, _ = saved_file.read(file)
        shown = Envelope.from_bytes(None, self._after)
        return saved_file.text(shown, document.get("parameters")) if data == self._before else None
