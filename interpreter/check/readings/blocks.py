"""Statements that do not run when, or in the order that, they seem to."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ...analyse import typed
from ...analyse import typed_play as play
from ...analyse.typed import Node, plain
from ...analyse.typed_play import with_definitions
from ...errors import Span
from ...machine.layout import Type
from .ambiguity import Ambiguity, Reading, quoted
from .edits import Edit, after, before, colon_before, margin, surrounded, through, whole_lines
from .file import Site, TypedFile

_REST_OF_LINE = re.compile(r"[^\S\n]*#.*")
_DEPENDS_ON_ORDER = play.Ask | play.Tricks | play.Announce | play.Set | play.Deal | play.Leave


def _last_block(statement: Node) -> play.Block:
    match statement:
        case play.If(no=(play.If() as chained,)) if not colon_before(chained.span):
            return _last_block(chained)
        case play.If():
            return statement.no or statement.yes
        case play.Ask():
            return statement.offers[-1].body
        case play.Each() | play.Repeat() | play.RepeatUntil() | play.Turns():
            return statement.body
    return ()


def indented_after_colon(file: TypedFile, site: Site) -> Iterator[Ambiguity]:
    """Lines that are indented under `if ...: one statement` are no part of it."""
    node = site.node
    body = _last_block(node)
    if not body or body[-1].span.end != node.span.end or (space := margin(node.span)) is None:
        return
    block = site.block()
    following = list(
        takewhile(
            lambda each: _width(margin(each.span) or "") > _width(space),
            block[block.index(node) + 1 :] if node in block else (),
        )
    )
    if not following or not (colon := colon_before(body[-1].span)):
        return
    margins = (through(whole_lines(x.span), before(x.span, "").span) for x in following)
    last, inner = following[-1].span, margin(following[0].span)
    comment = _REST_OF_LINE.match(file.source.text, last.end)
    end = Span(file.source, last.start, comment.end()) if comment else last
    readings = (
        Reading("a statement of its own", tuple(Edit(each, space) for each in margins)),
        Reading("one block", (Edit(colon, f" {{\n{inner}"), after(end, f"\n{space}}}"))),
    )
    message = "This is indented as if it belonged to the `:` above, which covers one statement."
    related = (colon.place("It covers only the rest of this line."),)
    yield Ambiguity("indentation", following[0].span, message, readings, related)


def _width(space: str) -> int:
    return len(space.expandtabs(4))


def order_ignored(file: TypedFile, site: Site) -> Iterator[Ambiguity]:
    """`each number in 5..1` counts upwards, and `each suit in [clubs hearts]` follows the deck."""
    node = site.node
    if not isinstance(node, play.Each) or not node.body:
        return
    items, name = plain(node.items), node.item.name
    words: list[str] = []
    if isinstance(items, typed.Range) and items.low.span.start > items.high.span.start:
        in_order = f"{items.low.span.text}..{items.high.span.text}"
    elif isinstance(items, typed.NumberList) and ".." not in items.span.text:
        words = re.findall(r"\d+", items.span.text)
        in_order = f"[{' '.join(sorted(words, key=int))}]"
    elif isinstance(items, typed.Listing):
        suits = [each for each in map(plain, items.items) if isinstance(each, typed.Literal)]
        if items.type is not Type.SUITS or len(suits) < len(items.items):
            return
        words = [each.span.text for each in suits]
        in_order = f"[{' '.join(x.span.text for x in sorted(suits, key=lambda x: x.value))}]"
    else:
        return
    if in_order == f"[{' '.join(words)}]" or node.item.type not in (Type.NUMBER, Type.SUIT):
        return
    if not any(isinstance(each, _DEPENDS_ON_ORDER) for each in with_definitions(node)):
        return

    step = file.fresh_name("step")
    if isinstance(items, typed.Range):
        steps, value = in_order, f"{items.low.span.text} + {items.high.span.text} - {step}"
    else:
        choices = (f"{word} if {step} is {at} else " for at, word in enumerate(words[:-1], 1))
        steps, value = f"1..{len(words)}", "".join(choices) + words[-1]
    named = surrounded(node.body[0].span, [f"let {name} = {value}"], [])
    counted = Edit(node.item.span, step), Edit(items.span, steps)
    readings = (
        Reading("that order", (Edit(items.span, in_order),)),
        Reading("the order written", (*counted, *named)),
    )
    message = f"`each` goes through {quoted(items.span)} as `{in_order}`, not as written."
    yield Ambiguity("order", items.span, message, readings)
