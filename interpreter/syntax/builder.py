"""Turn Lark's tree into the rule model, and refuse what the grammar alone cannot."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from lark import Token, Tree, UnexpectedInput

from .. import limits
from ..errors import Diagnostic, RuleError, Span
from . import messages, model
from .lalr import lark
from .prescan import Excerpt

_ANOTHER_STATEMENT = re.compile(r"[^\S\n]*(;)[^\S\n]*[^\s#};]")
_HOLE = re.compile(r"\{([^{}]*)\}")


@cache
def _class_and_fields(rule: str) -> tuple[Any, list[str]]:
    kind = getattr(model, rule.title().replace("_", ""))
    return kind, [name for name in kind.model_fields if name != "parentheses"]


def _check_short_block(block: Span) -> None:
    if following := _ANOTHER_STATEMENT.match(block.source.text, block.end):
        raise Span(block.source, following.start(1), following.end(1)).error(
            "syntax",
            "What follows this `;` looks as if it belonged to the `:` before it, but would not.",
            "Put both statements between { and }, or the second on a line of its own.",
        )


def _check_else(outer: model.If) -> None:
    inner: model.Node = outer
    while (body := getattr(inner, "yes", None) or getattr(inner, "body", None)) and (
        outer.span.source.text[inner.span.start : body[0].span.start].rstrip().endswith(":")
    ):
        inner = body[0]
        if isinstance(inner, model.If) and inner.no is not None:
            raise inner.span.error(
                "syntax",
                "The `else` here could belong to either of two `if`s.",
                "Put what the first `if` covers between { and }.",
            )


@dataclass
class Builder:
    """Adds to `problems` and `skipped` for each statement that it leaves out."""

    excerpt: Excerpt
    problems: list[Diagnostic]
    skipped: list[Span]

    def entries(self, file: Tree[Token]) -> tuple[model.Node, ...]:
        lines = file.children[0]
        assert isinstance(lines, Tree)
        return self.lines(lines, 1)

    def span(self, tree: Tree[Token] | Token) -> Span:
        at = tree if isinstance(tree, Token) else tree.meta
        return self.excerpt.span(getattr(at, "start_pos", 0), getattr(at, "end_pos", 0))

    def lines(self, tree: Tree[Token], depth: int) -> tuple[model.Node, ...]:
        nodes = []
        for child in tree.children:
            try:
                node = self.build(child, depth + 1)
            except RuleError as error:
                self.problems += error.diagnostics
                node = None
            if isinstance(node, model.Node):
                nodes.append(node)
            else:
                self.skipped.append(self.span(child))
        return tuple(nodes)

    def build(self, tree: Tree[Token] | Token | None, depth: int) -> object:
        if tree is None:
            return None
        if isinstance(tree, Token):
            return self.leaf(tree)
        span = self.span(tree)
        if depth > limits.NESTING:
            raise span.error(
                "limit",
                f"This is nested more than {limits.NESTING} levels deep.",
                "Split it into smaller definitions.",
            )
        if tree.data.endswith("_word"):
            return " ".join(map(str, tree.children))
        if tree.data == "sentence":
            return self.sentence(span, depth)
        if tree.data == "parenthesised":
            return self.parenthesised(tree, span, depth)
        if tree.data == "short_block":
            _check_short_block(span)
        if tree.data in ("lines", "short_block"):
            return self.lines(tree, depth)
        if tree.data == "skipped":
            for block in (each for each in tree.children if isinstance(each, Tree)):
                self.build(block, depth + 1)  # for the errors in it
            return None
        children = [self.build(child, depth + 1) for child in tree.children]
        if tree.data == "many":
            return tuple(children)
        kind, fields = _class_and_fields(tree.data)
        # The grammar has settled the fields' types, and building validators would slow each start.
        node = kind.model_construct(**dict(zip(fields, [span, *children], strict=True)))
        if isinstance(node, model.If):
            _check_else(node)
        return node

    def parenthesised(self, tree: Tree[Token], span: Span, depth: int) -> model.Expr:
        inner = tree.children[0]
        while isinstance(inner, Tree) and inner.data == "parenthesised":
            inner = inner.children[0]
        node = self.build(inner, depth)
        assert isinstance(node, model.Expr)
        return node.model_copy(update={"parentheses": span})

    def leaf(self, token: Token) -> model.Node:
        span = self.span(token)
        if token.type == "STRING":
            return model.Quoted.model_construct(span=span, text=token[1:-1])
        if token.type == "NAME":
            return model.Name.model_construct(span=span, text=str(token))
        if len(token) > 20 or int(token) > limits.LARGEST_NUMBER:
            raise span.error(
                "limit",
                f"Numbers go up to {limits.LARGEST_NUMBER:,}.",
                "Use a smaller number.",
            )
        return model.Number.model_construct(span=span, value=int(token))

    def sentence(self, span: Span, depth: int) -> model.Sentence:
        text = span.text[1:-1]
        pieces = _HOLE.split(text)[::2]
        if any("{" in piece or "}" in piece for piece in pieces):
            raise span.error(
                "syntax",
                "The braces in this text do not pair up.",
                'Braces hold a value to fill in, as in "{dealer} deals".',
            )
        holes = []
        for hole in _HOLE.finditer(text):
            excerpt = Excerpt(span.source, span.start + 1 + hole.start(1), hole[1])
            holes.append(replace(self, excerpt=excerpt).expression(depth + 1))
        return model.Sentence.model_construct(span=span, pieces=tuple(pieces), holes=tuple(holes))

    def expression(self, depth: int) -> model.Expr:
        """The whole excerpt as one."""
        try:
            tree = lark().parse(self.excerpt.text, start="expr")
        except UnexpectedInput as error:
            raise RuleError([messages.in_hole(self.excerpt, error)]) from None
        node = self.build(tree, depth)
        assert isinstance(node, model.Expr)
        return node
