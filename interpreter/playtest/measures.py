"""What a designer asks of each deal or match, in the language of the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from ..api.game import Game
from ..api.queries import Query, asked, compile_query
from ..errors import Diagnostic, RuleError, SetupError, listed
from ..link.options import spell
from ..machine.layout import MEMBER_OF, Layout, Per, Type, blank

At = Literal["deal", "match"]
KeyPart = bool | int | str | None

_MOST_KEYS = 2
_MOST_MEMBERS = 63  # of a set that names a group


@dataclass(frozen=True)
class Measure:
    """An expression, taken `at` the end of each deal or match, for the table or each owner.

    `by` holds up to two expressions to group it by, and `when` tests that must all hold.
    """

    expression: str
    per: Per = "table"
    by: str | Sequence[str] = ()
    when: str | Sequence[str] = ()
    at: At = "deal"

    def __post_init__(self) -> None:
        for name, choices in (("per", get_args(Per)), ("at", get_args(At))):
            if getattr(self, name) not in choices:
                raise SetupError(f"`{name}` is {listed(choices)}, not {getattr(self, name)!r}.")
        for name in ("by", "when"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        if len(self.by) > _MOST_KEYS:
            raise SetupError(f"A measure is grouped by two things at most, not by {len(self.by)}.")


def title(measure: Measure) -> str:
    """Such as `errors is 0, for each hand as a deal ends, by bid`."""
    whose = "" if measure.per == "table" else f"for each {measure.per} "
    parts = [measure.expression, f"{whose}as a {measure.at} ends"]
    parts += [f"when {each}" for each in measure.when]
    parts += [f"by {' and by '.join(measure.by)}"] if measure.by else []
    return " ".join(", ".join(parts).split())


def query_of(game: Game, measure: Measure) -> Query:
    """Its answers are the measure's value, and then the parts of its group's key."""
    sources = (asked("<measure>", measure.expression), *(asked("<by>", x) for x in measure.by))
    tests = tuple(asked("<when>", each) for each in measure.when)
    try:
        query = compile_query(game, sources, measure.per, tests)
    except RuleError as error:
        raise RuleError(_advising_per(each, measure) for each in error.diagnostics) from None
    (type, *keys), (span, *key_spans) = query.types, query.spans
    if type not in (Type.NUMBER, Type.FLAG):
        remedy = (
            "Write `count of` before it, or ask something about it."
            if type in (*MEMBER_OF, Type.HAND)
            else "Compare it with something, or group by it: `--measure true --by ...`."
        )
        message = f"`{span.text}` is {type}, but a measure is a number, or true or false."
        raise span.error("type-mismatch", message, remedy)
    sizes = query.program.layout.sizes
    for type, span in zip(keys, key_spans, strict=True):
        if type is Type.CARDS or (type in MEMBER_OF and sizes[MEMBER_OF[type]] > _MOST_MEMBERS):
            message = f"`{span.text}` is {type}, which would make too many groups."
            raise span.error("limit", message, "Group by `count of` them, or by a test on them.")
    return query


def check_condition(game: Game, condition: str) -> None:
    """Raises RuleError unless it is true or false of the table."""
    source = asked("<condition>", condition)
    compile_query(game, (source,), tests=(source,))


def _advising_per(problem: Diagnostic, measure: Measure) -> Diagnostic:
    if problem.code != "no-owner" or measure.per != "table":
        return problem
    advice = "Or take it for each of them, with `--per player`, `side` or `hand`."
    return with_advice(problem, advice)


def with_advice(problem: Diagnostic, advice: str) -> Diagnostic:
    return problem.model_copy(update={"remedy": "\n".join(filter(None, [problem.remedy, advice]))})


def key_part(layout: Layout, type: Type, value: int) -> KeyPart:
    """What names a group, in any variant of the game."""
    if type is Type.FLAG:
        return bool(value)
    if value == blank(type):
        return None
    return value if type is Type.NUMBER else layout.show(type, value)


def key_order(layout: Layout, type: Type, part: KeyPart) -> tuple[int, int, str]:
    """Numbers ascend, and the rest go as the rules list them. `none` is last."""
    if not isinstance(part, str):
        return part is None, part or 0, ""
    size = len(layout.words) if type is Type.WORD else layout.sizes.get(type, 0)
    return 0, next((at for at in range(size) if layout.show(type, at) == part), size), part


def key_name(key: Sequence[KeyPart] | None) -> str:
    return ", ".join(map(spell, key)) if key else "All"
