"""The protocol's requests and notifications, each passed on to the module that answers it."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from operator import attrgetter
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..errors import Diagnostic, RuleError
from ..formatter import formatted
from ..syntax.lalr import lark
from . import colours
from .completion import completions
from .documents import path_of
from .fixes import fixes
from .full_check import full_check
from .hover import hover
from .names import meant
from .outline import flattened, outline
from .workspace import OpenFile, Workspace

_BURST = 0.01  # seconds, in which a later change or a request goes before the diagnostics
_PAUSE = 0.7  # seconds without typing, after which the full check begins

_Answer = Callable[[OpenFile, Any], object]


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("adut", version("adut"), types.TextDocumentSyncKind.Full)
        self.checks: dict[str, asyncio.Task[None]] = {}
        self.one_full_check = asyncio.Lock()

    @cached_property
    def open(self) -> Workspace:
        return Workspace(self.workspace.position_codec)

    def check_again(self, changed: str) -> None:
        """Check every open file that a change may bear on, that file first."""
        for uri in sorted(self.open.outdate(changed), key=lambda each: each != changed):
            self.stop_checking(uri)
            self.checks[uri] = asyncio.create_task(self._check(self.open.files[uri]))

    def stop_checking(self, uri: str) -> None:
        if task := self.checks.pop(uri, None):
            task.cancel()

    async def _check(self, file: OpenFile) -> None:
        try:
            await asyncio.sleep(_BURST)
            quick = file.analysis.problems
            self._publish(file, quick)
            if not any(each.severity == "error" for each in quick):
                await asyncio.sleep(_PAUSE)
                async with self.one_full_check:
                    self._publish(file, await full_check(file.analysis.book.bundle))
        except Exception as error:  # nobody awaits this task, so it would go unseen
            logging.getLogger(__name__).exception("Checking %s has failed.", file.document.uri)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, str(error)))

    def _publish(self, file: OpenFile, problems: Sequence[Diagnostic]) -> None:
        uri, told = file.document.uri, [file.diagnostic(each) for each in problems]
        known = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, told, known))

    def client_has(self, capability: str) -> Any:
        """The value of a capability, by its dotted path, or None if the client has left it out."""
        with suppress(AttributeError):
            return attrgetter(capability)(self.client_capabilities)

    def markup(self, capability: str) -> types.MarkupKind:
        """Markdown if the client can show it there. It also reads well enough as plain text."""
        kinds = self.client_has(capability) or ()
        return types.MarkupKind.Markdown if "markdown" in kinds else types.MarkupKind.PlainText


server = Server()


def serve() -> None:
    lark()  # before the first file comes, which would otherwise wait for it
    gc.freeze()  # or a collection would now and then go through all that was imported
    # pygls closes its output on leaving, and the command line still has to flush `sys.stdout`.
    with open(os.dup(sys.stdout.fileno()), "wb") as output:
        server.start_io(stdout=output)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.open.put(uri, server.workspace.get_text_document(uri).source)
    server.check_again(uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.open.files.pop(uri, None)
    server.stop_checking(uri)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
    server.check_again(uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        if change.uri not in server.open.files:
            server.check_again(change.uri)


@server.feature(types.INITIALIZED)
def _watch_files(_: types.InitializedParams) -> None:
    if server.client_has("workspace.did_change_watched_files.dynamic_registration"):
        watcher = types.FileSystemWatcher("**/*.game")
        files = types.DidChangeWatchedFilesRegistrationOptions([watcher])
        watch = types.Registration("rule-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, files)
        server.client_register_capability(types.RegistrationParams([watch]))


@server.feature(types.SHUTDOWN)
def _shut_down(_: None) -> None:
    for uri in list(server.checks):
        server.stop_checking(uri)


def _request(method: str, options: object = None) -> Callable[[_Answer], _Answer]:
    """Registers the answer to a request about a file. One that is not open gets none."""

    def register(answer: _Answer) -> _Answer:
        @server.feature(method, options)
        def handle(params: Any) -> object:
            file = server.open.files.get(params.text_document.uri)
            return answer(file, params) if file else None

        return answer

    return register


@_request(types.TEXT_DOCUMENT_HOVER)
def _hover(file: OpenFile, params: types.HoverParams) -> types.Hover | None:
    cursor = file.cursor(params.position)
    markup = server.markup("text_document.hover.content_format")
    content = types.MarkupContent(markup, hover(file.analysis, cursor))
    return types.Hover(content, file.document.range(cursor.word)) if content.value else None


@_request(types.TEXT_DOCUMENT_COMPLETION)
def _completion(file: OpenFile, params: types.CompletionParams) -> list[types.CompletionItem]:
    markup = server.markup("text_document.completion.completion_item.documentation_format")
    return completions(file.analysis, file.document, file.cursor(params.position), markup)


@_request(types.TEXT_DOCUMENT_DEFINITION)
def _definition(file: OpenFile, params: types.DefinitionParams) -> types.Location | None:
    named = meant(file.analysis, file.cursor(params.position))
    return file.location(named.span) if named and named.span else None


@_request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(
    file: OpenFile, _: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    symbols = list(outline(file.analysis.parsed.file, file.document))
    capability = "text_document.document_symbol.hierarchical_document_symbol_support"
    return symbols if server.client_has(capability) else list(flattened(symbols, file.document.uri))


@_request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def _quick_fixes(file: OpenFile, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, actions = file.document, []
    for fix in fixes(file.analysis):
        problem = file.diagnostic(fix.problem)
        if params.range.start.line <= problem.range.start.line <= params.range.end.line:
            action = types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [problem],
                fix.is_preferred or None,
                edit=types.WorkspaceEdit({document.uri: document.text_edits(fix.edits)}),
            )
            actions.append(action)
    return actions


@_request(types.TEXT_DOCUMENT_FORMATTING)
def _formatting(file: OpenFile, _: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    document = file.document
    try:
        return document.changes_to(formatted(path_of(document.uri), document.text))
    except RuleError:
        return None


@_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colours.LEGEND)
def _colours(file: OpenFile, _: types.SemanticTokensParams) -> types.SemanticTokens:
    return colours.semantic_tokens(file.analysis.parsed, file.document)
