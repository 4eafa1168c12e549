"""Gaps and overlaps in tables."""

from collections.abc import Iterable, Iterator

from ..core import algebra as al
from ..core import tree
from ..core.tree import Expr, Rules
from ..errors import Diagnostic, listed
from ..link.linker import RuleBook
from ..machine.instructions import NONE, Op, members
from ..machine.layout import SET_OF, Layout, Type
from ..syntax import model
from . import bounds, static
from .evaluate import Consulted
from .facts import Facts
from .failures import table_gap

_MOST_SHOWN = 6


def gaps(rules: Rules, facts: Facts) -> Iterator[Diagnostic]:
    """Keys without a row that nothing seems to keep away. Play makes an error of those it meets."""
    for consulted, sure in facts.consulted.items():
        if missing := _likely_to_come(rules, consulted, sure):
            lookup = consulted.lookup
            gap = table_gap(lookup, _shown(rules.layout, lookup.key.type, missing))
            use = lookup.span.place("Nothing seems to keep that from being looked up here.")
            yield gap.span.diagnostic(gap.code, gap.message, gap.remedy, use, severity="warning")


def _likely_to_come(rules: Rules, consulted: Consulted, sure: bool) -> list[int]:
    key, missing = consulted.lookup.key, sorted(consulted.missing)
    plain = sure and not consulted.guarded
    if key.type is not Type.NUMBER:
        return [each for each in missing if each != NONE and plain and key.type in SET_OF]
    covered = [each for each in consulted.keys if each not in consulted.missing] if missing else []
    if not covered or not (plain or isinstance(key, tree.Read | tree.Given)):
        return []
    if plain and _is_a_count(rules, key):
        return missing
    return [each for each in missing if min(covered) < each < max(covered)]


def _is_a_count(rules: Rules, key: Expr) -> bool:
    """Whether a number counts one player's cards or tricks, so that its bounds are tight."""
    match key:
        case tree.Read(variable=variable) if variable.kind == "local":
            changes = static.assignments(rules).get(variable, [])
            once = len(changes) == 1 and variable not in changes[0].value.reads
            return once and _is_a_count(rules, changes[0].value)
        case tree.Read(variable=variable):
            return variable.role == "tricks" or variable in static.trick_totals(rules)
        case tree.Apply(op=Op.COUNT, operands=(tree.Apply(op=Op.COMMON, operands=parts),)):
            return any(isinstance(each, tree.Const) for each in parts) and any(
                map(al.zone_read, parts)
            )
    return False


def _shown(layout: Layout, type: Type, values: list[int]) -> str:
    if type is Type.NUMBER:
        starts = [each for each in values if each - 1 not in values]
        stops = [each for each in values if each + 1 not in values]
        runs = zip(starts, stops, strict=True)
        words = [f"{low}..{high}" if low < high else str(low) for low, high in runs]
    else:
        words = list(dict.fromkeys(layout.show(type, each) for each in values))
    more = len(words) - _MOST_SHOWN
    return listed([*words[:_MOST_SHOWN], f"{more} more"] if more > 1 else words)


def overlaps(
    book: RuleBook, layout: Layout | None, surveys: Iterable[Facts]
) -> Iterator[Diagnostic]:
    """The first row that matches counts, so an exception may come before the general case."""
    reaching: dict[int, list[bounds.Numbers]] = {}
    for facts in surveys:
        for each in facts.consulted:
            keys = each.keys if facts.complete else bounds.ANY_NUMBER
            if each.lookup.key.type is Type.NUMBER:
                reaching.setdefault(id(each.lookup.table), []).append(keys)
    for table in book.all(model.Table):
        if table.span.source not in book.libraries:
            yield from _after_otherwise(table)
            yield from _numbers_twice(table, reaching.get(id(table), [bounds.ANY_NUMBER]))
            if layout:
                yield from _names_twice(table, layout, bool(book.all(model.Treat)))


def _after_otherwise(table: model.Table) -> Iterator[Diagnostic]:
    for row, following in zip(table.rows, table.rows[1:], strict=False):
        if not row.keys:
            yield following.span.diagnostic(
                "table-overlap",
                "This row never counts, because `otherwise` comes before it.",
                "Put `otherwise` last.",
            )
            return


def _numbers_twice(table: model.Table, reaching: list[bounds.Numbers]) -> Iterator[Diagnostic]:
    keys = [(row, key, span) for row in table.rows for key in row.keys if (span := _range(key))]
    keys.sort(key=lambda each: each[2].start)
    furthest = None
    for current in keys:
        if furthest and furthest[2].stop > current[2].start:
            earlier, later = sorted((furthest, current), key=lambda each: each[1].span.start)
            (first_row, first_key, first), (row, key, second) = earlier, later
            low, high = current[2].start, min(first[-1], second[-1])
            inside = first != second and first == range(low, high + 1)
            reached = any(bounds.clipped(values, low, high) for values in reaching)
            if reached and first_row is not row and not (inside and len(first) == 1):
                same = first_row.value.span.text == row.value.span.text
                yield key.span.diagnostic(
                    "table-overlap",
                    f"The table `{table.name.text}` has two rows for "
                    f"{f'{low}..{high}' if low < high else low}.",
                    "Give each number one row. `otherwise` stands for all that are left.",
                    first_key.span.place("This one comes first, so it counts."),
                    severity="warning" if inside or same else "error",
                )
        if furthest is None or current[2].stop > furthest[2].stop:
            furthest = current


def _range(key: model.Expr) -> range | None:
    match key:
        case model.Number(value=value):
            return range(value, value + 1)
        case model.Negate(operand=model.Number(value=value)):
            return range(-value, -value + 1)
        case model.Range() if (one := _range(key.low)) and (other := _range(key.high)):
            return range(min(one[0], other[0]), max(one[0], other[0]) + 1)
    return None


def _names_twice(table: model.Table, layout: Layout, suits_change: bool) -> Iterator[Diagnostic]:
    cards: dict[str, int] = {}
    for at, card in enumerate(layout.cards):
        suit = [] if card.suit == NONE or suits_change else [layout.suits[card.suit].name]
        for name in {card.spelling, layout.ranks[card.rank], *suit}:
            cards[name] = cards.get(name, 0) | 1 << at
    named: dict[str, model.Name] = {}
    covering: dict[int, model.Name] = {}
    for row in table.rows:
        names = [key for key in row.keys if isinstance(key, model.Name)]
        for key in names:
            earlier = [covering.get(card) for card in members(cards.get(key.text, 0))]
            first = named.get(key.text) or (earlier[0] if earlier and all(earlier) else None)
            if first:
                yield key.span.diagnostic(
                    "table-overlap",
                    f"The row for `{key.text}` never counts, because an earlier one covers it.",
                    "Remove it, or put the exception before the general case.",
                    first.span.place("This one comes first, so it counts."),
                )
        for key in names:
            named.setdefault(key.text, key)
            covering = dict.fromkeys(members(cards.get(key.text, 0)), key) | covering
