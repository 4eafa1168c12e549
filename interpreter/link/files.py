"""Find and read rule files: bundled, on disk, or carried by a record."""

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Literal, Protocol

from .. import limits
from ..errors import Source, Span, did_you_mean

Role = Literal["game", "library"]

BUNDLED_PREFIX = "<adut>/"
BYTE_ORDER_MARK = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
_GAMES = Path(str(resources.files("adut.games")))


class Files(Protocol):
    def fetch(self, reference: str, role: Role, at: Span) -> Source:
        """The file that `reference`, written at `at`, stands for."""


def bundled(role: Role = "game") -> dict[str, Path]:
    """The bundled files by name: games, then variants, or else the libraries."""
    folders = [_GAMES, _GAMES / "variants"] if role == "game" else [_GAMES / "lib"]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.game"))}


def make_source(name: str, text: str) -> Source:
    """The same source however the text's line ends and accents were saved."""
    text = LINE_END.sub("\n", text.removeprefix(BYTE_ORDER_MARK))
    if len(text.encode(errors="replace")) > limits.FILE_BYTES:
        raise too_large(name)
    return Source(name, unicodedata.normalize("NFC", text))


def too_large(name: str, what: str = "This file") -> Exception:
    return Span(Source(name, ""), 0, 0).error(
        "limit",
        f"{what} is larger than {limits.FILE_BYTES:,} bytes.",
        "Move some of it into a library, and `use` that.",
    )


def read_text(path: Path, name: str, at: Span) -> str:
    """A file as it is saved, with its own line ends. `at` is where it is asked for."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise too_large(name)
        return path.read_bytes().decode()
    except OSError as error:
        message = f"`{name}` cannot be read: {error.strerror}."
        raise at.error("missing-file", message, "Check its permissions.") from None
    except UnicodeDecodeError as error:
        good = error.object[: error.start].decode()
        raise Span(Source(name, good), len(good), len(good)).error(
            "encoding", "This file is not UTF-8 text.", "Save it again as UTF-8."
        ) from None


@dataclass
class Disk:
    """Reads files, each once, and remembers where they were.

    `unsaved` has the text that an editor holds in place of some files, by their real paths.
    """

    unsaved: Mapping[str, str] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # as they are saved, by name
    sources: dict[str, Source] = field(default_factory=dict)

    def open(self, game: str | os.PathLike[str]) -> Source:
        """The main file: a bundled game's name, or a path."""
        name = os.fspath(game)
        if isinstance(game, str) and name in bundled():
            return self._read_bundled(bundled()[name])
        at = Span(Source(name, ""), 0, 0)
        if os.path.isdir(name):
            raise at.error("missing-file", f"`{name}` is a folder.", "Name a rule file in it.")
        if not self._exists(name):
            meant = did_you_mean(Path(name).stem, bundled())
            if os.path.isfile(f"{name}.game"):
                meant = f"Did you mean `{name}.game`?"
            raise at.error(
                "missing-file",
                f"There is no bundled game or rule file called `{name}`.",
                meant or "`adut list` shows the bundled games.",
            )
        return self._read(Path(name), name, at)

    def fetch(self, reference: str, role: Role, at: Span) -> Source:
        if not reference.endswith(".game"):
            if reference in bundled(role):
                return self._read_bundled(bundled(role)[reference])
            raise at.error(
                "missing-file",
                f"There is no bundled {role} called `{reference}`.",
                did_you_mean(reference, bundled(role))
                or 'Name a file of your own by its path, in quotes: "mine.game".',
            )
        path = self.paths.get(at.source.name, Path()).parent / reference
        if not self._exists(path):
            raise at.error(
                "missing-file",
                f"There is no file `{path}`.",
                "The path starts from the folder of the file that names it.",
            )
        return self._read(path, str(path), at)

    def _exists(self, path: str | Path) -> bool:
        if "\0" in os.fspath(path):  # which `realpath` refuses
            return False
        return os.path.isfile(path) or os.path.realpath(path) in self.unsaved

    def _read_bundled(self, path: Path) -> Source:
        name = BUNDLED_PREFIX + path.relative_to(_GAMES).as_posix()
        return self._read(path, name, Span(Source(name, ""), 0, 0))

    def _read(self, path: Path, name: str, at: Span) -> Source:
        identity = os.path.realpath(path)
        if identity not in self.sources:
            text = self.unsaved.get(identity)
            self.texts[name] = read_text(path, name, at) if text is None else text
            self.sources[identity] = make_source(name, self.texts[name])
            self.paths[name] = path
        return self.sources[identity]


def link_name(reference: str, role: Role) -> str:
    return f"{'extends' if role == 'game' else 'use'} {reference}"


@dataclass(frozen=True)
class Bundle:
    """A main file (the first) with every file it draws on, so that it loads anywhere.

    Each link is (the file that says it, `use NAME` or `extends NAME`, the file meant).
    """

    sources: tuple[Source, ...]
    links: tuple[tuple[str, str, str], ...]

    def fetch(self, reference: str, role: Role, at: Span) -> Source:
        for source in self.sources:
            if (at.source.name, link_name(reference, role), source.name) in self.links:
                return source
        message = f"The record does not carry `{reference}`."
        raise at.error("missing-file", message, "Use an undamaged copy of the record.")
