"""The syntax of rule files, and the VS Code extension that colours them."""
