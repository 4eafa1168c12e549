"""The files that an editor has open, with the analysis of each, and places in any file."""

import os
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from ..errors import Diagnostic, Place, Span
from ..link.files import BYTE_ORDER_MARK
from .analysis import Analysis
from .cursor import Cursor
from .documents import Document, path_of

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class OpenFile:
    """One version of a document. Its analysis lasts until it, or a file that it names, changes."""

    def __init__(self, document: Document, workspace: "Workspace") -> None:
        self.document = document
        self._workspace = workspace
        self._analysis: Analysis | None = None

    @property
    def analysis(self) -> Analysis:
        if self._analysis is None:
            texts = {path: each.text for path, each in self._workspace.by_path().items()}
            self._analysis = Analysis(path_of(self.document.uri), texts)
        return self._analysis

    def forget_if_it_needs(self, path: str) -> bool:
        if self._analysis and not self._analysis.may_depend_on(path):
            return False
        self._analysis = None
        return True

    def cursor(self, position: types.Position) -> Cursor:
        source = self.analysis.source  # which is empty if the text is too large
        return Cursor(source, min(self.document.offset(position), len(source.text)))

    def location(self, span: Span) -> types.Location | None:
        document = self._document(span.source.name)
        return types.Location(document.uri, document.range(span)) if document else None

    def diagnostic(self, problem: Diagnostic) -> types.Diagnostic:
        """A problem in another file is shown at the line of this one that leads to it."""
        own, message = self.analysis.source.name, problem.message
        places: list[Place] = list(problem.related)
        spot: Place = problem
        if problem.file != own:
            message = f"In {Path(problem.file).name}, line {problem.line}: {message}"
            entrances = (each for each in reversed(places) if each.file == own)
            spot = next(entrances, self.analysis.book.start.place(""))
            places = [problem, *(each for each in places if each is not spot)]
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(document.uri, document.range_of_place(place)), place.message
            )
            for place in places
            if (document := self._document(place.file))
        ]
        return types.Diagnostic(
            self.document.range_of_place(spot),
            "\n".join(filter(None, (message, problem.remedy))),
            _SEVERITIES[problem.severity],
            problem.code,
            source="adut",
            related_information=related or None,
        )

    def _document(self, name: str) -> Document | None:
        if name == self.analysis.source.name:
            return self.document
        disk = self.analysis.disk
        if name not in disk.paths:
            return None
        path = os.path.realpath(disk.paths[name])
        # An editor that opens the file will not count its byte order mark.
        saved = disk.texts[name].removeprefix(BYTE_ORDER_MARK)
        document = self._workspace.by_path().get(path)
        return document or Document(Path(path).as_uri(), saved, self._workspace.codec)


class Workspace:
    def __init__(self, codec: PositionCodec) -> None:
        self.codec = codec
        self.files: dict[str, OpenFile] = {}

    def by_path(self) -> dict[str, Document]:
        return {os.path.realpath(path_of(uri)): each.document for uri, each in self.files.items()}

    def put(self, uri: str, text: str) -> None:
        self.files[uri] = OpenFile(Document(uri, text, self.codec), self)

    def outdate(self, uri: str) -> list[str]:
        """Forget what was worked out from a file, and give the open files that need it."""
        return [name for name, each in self.files.items() if each.forget_if_it_needs(path_of(uri))]
