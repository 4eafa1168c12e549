"""The language server behind `adut lsp`."""
