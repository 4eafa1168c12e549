"""An editor's side of the protocol, over pytest-lsp's client. In a text, `‸` marks the cursor."""

import asyncio
import os
import re
import sys
from collections import defaultdict

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

_PATIENCE = 120  # seconds
_ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def _client():
    """It keeps every list of diagnostics, since the next may come before a test has seen one."""
    client = LanguageClient(converter_factory=default_converter)
    client.published = defaultdict(asyncio.Queue)

    def keep(params):
        client.published[params.uri].put_nowait(params)

    features = DEFAULT_CLIENT_FEATURES | {types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: keep}
    register_lsp_features(client, features)
    return client


# The environment from before the tests move the cache, in which the parser's tables are kept.
SERVER = ClientServerConfig([sys.executable, "-m", "adut", "lsp"], _client, dict(os.environ))


class Editor:
    def __init__(self, client, folder, encoding="utf-16"):
        self.client, self.folder, self.agreed = client, folder, encoding
        self.encoding, self.unit = _ENCODINGS[encoding]
        self.texts, self.version = {}, 0
        self._versions, self._shown = {}, {}

    async def start(self, name):
        """With the capabilities that pytest-lsp has on record for a real editor."""
        capabilities = client_capabilities(name)
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[self.agreed])
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
        return await self.client.initialize_session(types.InitializeParams(capabilities))

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def type(self, text, name="a.game"):
        """Make this the unsaved text of a file."""
        uri, self.version = self.uri(name), self.version + 1
        before, _, after = text.partition("‸")
        self.document, self.cursor = types.TextDocumentIdentifier(uri), self._end_of(before)
        self._versions[uri] = self.version
        if uri in self.texts:
            changed = types.VersionedTextDocumentIdentifier(self.version, uri)
            whole = types.TextDocumentContentChangeWholeDocument(before + after)
            params = types.DidChangeTextDocumentParams(changed, [whole])
            self.client.text_document_did_change(params)
        else:
            item = types.TextDocumentItem(uri, "adut", self.version, before + after)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[uri] = before + after
        return self

    def close(self, uri):
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        del self.texts[uri]
        self._versions[uri] = None

    async def diagnostics(self, name="a.game", until=lambda found: True):
        """Those for the file's present text, going on to later lists until one is as wanted."""
        uri = self.uri(name)
        shown, version = self._shown.get(uri), self._versions[uri]
        async with asyncio.timeout(_PATIENCE):
            while not (shown and shown.version == version and until(shown.diagnostics)):
                shown = self._shown[uri] = await self.client.published[uri].get()
        return list(shown.diagnostics)

    async def hover(self):
        params = types.HoverParams(self.document, self.cursor)
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def completions(self):
        params = types.CompletionParams(self.document, self.cursor)
        return {x.label: x for x in await self.client.text_document_completion_async(params)}

    async def definition(self):
        params = types.DefinitionParams(self.document, self.cursor)
        return await self.client.text_document_definition_async(params)

    async def outline(self):
        params = types.DocumentSymbolParams(self.document)
        return await self.client.text_document_document_symbol_async(params)

    async def fixes(self):
        """The text after each quick fix at the cursor, by its title."""
        at, context = types.Range(self.cursor, self.cursor), types.CodeActionContext([])
        params = types.CodeActionParams(self.document, at, context)
        actions = await self.client.text_document_code_action_async(params)
        return {x.title: self.edited(x.edit.changes[self.document.uri]) for x in actions}

    async def formatted(self):
        params = types.DocumentFormattingParams(self.document, types.FormattingOptions(8, False))
        edits = await self.client.text_document_formatting_async(params)
        return None if edits is None else self.edited(edits)

    async def colours(self):
        params = types.SemanticTokensParams(self.document)
        return (await self.client.text_document_semantic_tokens_full_async(params)).data

    def edited(self, edits):
        text = self.texts[self.document.uri]
        result = text
        for edit in sorted(edits, key=lambda each: self._offset(text, each.range.start))[::-1]:
            start, end = (self._offset(text, at) for at in (edit.range.start, edit.range.end))
            result = result[:start] + edit.new_text + result[end:]
        return result

    def within(self, range, text=None):
        text = self.texts[self.document.uri] if text is None else text
        return text[self._offset(text, range.start) : self._offset(text, range.end)]

    def _end_of(self, text):
        *above, line = re.split(r"\r\n|\r|\n", text)
        return types.Position(len(above), len(line.encode(self.encoding)) // self.unit)

    def _offset(self, text, position):
        start = [0, *(each.end() for each in re.finditer(r"\r\n|\r|\n", text))][position.line]
        units = text[start:].encode(self.encoding)[: position.character * self.unit]
        return start + len(units.decode(self.encoding))
