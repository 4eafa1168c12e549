"""What has to be in place before a deal: the players, the pack, the piles and the tallies."""

from collections import Counter
from collections.abc import Iterator

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_TYPES
from ..core.tree import Variable
from ..errors import listed
from ..expand.constants import constant
from ..machine.instructions import NONE
from ..machine.layout import MEMBER_OF, Layout, Type, blank
from ..syntax import model
from .clauses import Wording
from .document import Block, Entry, Grid, item
from .idioms import is_holder_of_a_card
from .phrase import RELATIVE, Phrase, a, joined, say, spaced, styled
from .shapes import is_single
from .simplify import Simplifier

_SEEN = {
    "public": "face up",
    "private": "seen only by its owner",
    "hidden": "face down, seen by nobody",
}
_EITHER_WAY = "face down if dealt, and face up if moved, unless a step says otherwise. "
_FACES = {
    "public": "face up",
    "private": _EITHER_WAY + "Only its owner sees those that are face down",
    "hidden": _EITHER_WAY + "Nobody sees those that are face down",
}
_TEAMS = {
    "public": "",
    "private": " Each player knows only whether they are in it.",
    "hidden": " Nobody is told who is in it.",
}
_KNOWN = {"public": "", "private": " Only its owner knows it.", "hidden": " Nobody is told it."}


def players(at: Wording, simplifier: Simplifier, one_deal: bool) -> Iterator[Entry]:
    rules, layout, count = at.rules, at.layout, at.layout.players

    def entry(kind: type[model.Part], text: Phrase, *tags: Phrase) -> Entry:
        part = rules.book.one(kind)
        if part:
            at.worded(part.span, text)
        return item((kind.kind, ""), text, at.notes(part.span) if part else (), *tags)

    alone = "" if at.partnerships else " Each plays alone."
    text = say("{} players, in seats 0 to {} going clockwise.{}", count, count - 1, alone)
    few = {1: say("one player."), 2: say("2 players, in seats 0 and 1.")}
    is_seatless = at.for_players and not _tells_seats_apart(rules)
    if is_seatless:
        text, few[2] = say("{} players.{}", count, alone), say("2 players.")
    yield entry(model.Players, few.get(count, text))
    if at.partnerships and layout.sides == 1:
        yield entry(model.Sides, say("all play together, as one side."))
    elif at.partnerships and is_seatless:
        seating = "opposite each other" if count == 2 * layout.sides else "alternately"
        yield entry(
            model.Sides, say("there are {} sides, and partners sit {}.", layout.sides, seating)
        )
    elif at.partnerships:
        sides = (listed(layout.seats("side", side), "and") for side in range(layout.sides))
        yield entry(model.Sides, say("partnerships: seats {}.", " against seats ".join(sides)))
    if count > 2:
        clockwise = "clockwise" if layout.step == 1 else "anticlockwise"
        yield entry(model.Direction, say("play passes to the {} ({}).", at.way, clockwise))
    if at.several_hands:
        kinds = joined((a(label) for _, label in layout.hand_kinds), "and")
        yield entry(model.Hands, say("each player holds separate hands: {}.", kinds))
    if rules.first_dealer:
        who = at.operand(simplifier.simplified(rules.first_dealer.who, {}), RELATIVE)
        yield entry(model.FirstDealer, say("{} deals first.", who))
    else:
        yield entry(model.FirstDealer, say("the first dealer is drawn by lot."))
    if rules.next_dealer and (part := rules.book.one(model.NextDealer)) and not one_deal:
        who = at.noun(simplifier.simplified(rules.next_dealer.who, {}))
        yield entry(
            model.NextDealer,
            say("{}the next dealer is {}.", "at the end of a deal, " * at.for_players, who),
            *at.tags(part),
        )
    elif count > 1 and not one_deal:
        passes = "alternates" if count == 2 else f"passes to the {at.way}"
        yield entry(model.NextDealer, say("the deal {}.", passes))


def _tells_seats_apart(rules: play.TypedRules) -> bool:
    functions = (each for each in rules.walk() if isinstance(each, typed.BuiltIn))
    return any(
        each.name == "seat"
        or (each.name == "first" and each.type in OWNER_TYPES and not is_holder_of_a_card(each))
        for each in functions
    )


def cards(at: Wording, simplifier: Simplifier) -> Iterator[Entry]:
    rules, deck = at.rules, at.rules.book.one(model.Deck)
    rankings = simplifier.live(rules.rankings, {})
    own_notes = at.notes(deck.span) if deck and deck.key in rules.book.parts else ()
    is_reordered = any(not (each.cards or at.conditions(each.when)) for each in rankings)
    size, listing = _pack(at, is_reordered)
    if deck:
        at.worded(deck.span, size)
    size = size if at.for_players else say("{} ({})", size, styled("deck", "code"))
    yield Entry(("deck", ""), blocks=(size, listing), notes=own_notes)
    for treat in simplifier.live(rules.treats, {}):
        if constant(rules, treat.cards) != 0:
            is_one = is_single(treat.cards)
            which = at.noun(treat.cards) if is_one else say("every {}", at.member(treat.cards))
            suit = at.operand(treat.suit, RELATIVE)
            text = say("{} belongs to {}, whatever is printed on it.", which, suit)
            yield _card_rule(treat, text, at)
    for place, ranking in enumerate(rankings):
        which = say("all suits")
        which = at.all_of(ranking.cards).enclosed(RELATIVE) if ranking.cards else which
        order = [at.key(each) for each in ranking.items]
        text = say(f"{{}} rank, from high to low: {', '.join(['{}'] * len(order))}.", which, *order)
        yield _card_rule(
            ranking, say("{}{}", "where no line above applies, " * bool(place), text), at
        )
    has_earlier = False
    for special in simplifier.live(rules.specials, {}):
        which = at.any_of(special.cards).enclosed(RELATIVE)
        text = say("{} never takes a trick, and counts in it as a card without a suit.", which)
        if special.wins:
            holds = say(" that holds {}", at.any_of(special.beaten)) if special.beaten else ""
            unless = ", unless a line above decides it" * has_earlier
            text, has_earlier = say("{} takes any trick{}{}.", which, holds, unless), True
        yield _card_rule(special, say("{} {}", styled("Special:", "strong"), text), at)


def _card_rule(node: play.Treat | play.Ranking | play.Special, text: Phrase, at: Wording) -> Entry:
    if condition := at.conditions(node.when):
        text = say("{} This holds only when {}.", text, condition)
    part = node.part
    return item(part.key, at.worded(part.span, text), at.notes(part.span), *at.tags(part))


def _pack(at: Wording, is_reordered: bool) -> tuple[Phrase, Block]:
    """How many cards there are, and which."""
    layout = at.layout
    copies = Counter(card.face for card in layout.cards)
    evenly = len(set(copies.values())) == 1

    def row(suit: int) -> str:
        held = [layout.cards[face] for face in copies if layout.cards[face].suit == suit]
        if suit != NONE:
            held.sort(key=lambda card: -card.strength)
        return " ".join(
            layout.ranks[card.rank]
            + ("" if evenly or copies[card.face] == 1 else f" (×{copies[card.face]})")
            for card in held
        )

    rows: dict[str, list[str]] = {}
    for place, suit in enumerate(layout.suits):
        name = spaced(suit.name)
        symbol = "" if suit.symbol.casefold() == name.casefold() else f"{suit.symbol} "
        rows.setdefault(row(place) or "no cards", []).append(symbol + name)
    rows.setdefault(row(NONE), []).append("no suit")
    each = f", {copies[0]} of each" if evenly and copies[0] > 1 else ""
    text = say("The pack has {} cards{}.", len(layout.cards), each)
    listing = {ranks: suits for ranks, suits in rows.items() if ranks}
    if at.for_players and "no cards" in listing:
        del listing["no cards"]
        text = say("{} {}", text, _suits_without_cards(layout))
    if at.for_players and len(listing) == 1 and layout.suits and not is_reordered:
        ((ranks, suits),) = listing.items()
        order = say("In {}, the cards from high to low are {}.", joined(suits, "and"), ranks)
        if _speaks_of_strength(at.rules):
            order = say("{} A higher card has the greater strength, whatever the suits.", order)
        return text, order
    heads = ("Suit", "Cards" if is_reordered else "Cards, from high to low")
    cells = ((", ".join(suits), ranks) for ranks, suits in listing.items())
    return text, Grid(tuple((styled(one), styled(other)) for one, other in (heads, *cells)))


def _suits_without_cards(layout: Layout) -> Phrase:
    held = {card.suit for card in layout.cards}
    bare = [spaced(suit.name) for place, suit in enumerate(layout.suits) if place not in held]
    names = joined((say("“{}”", each.capitalize()) for each in bare), "and")
    if len(bare) == 1:
        return say("{} also counts as a suit, but has no cards of its own.", names)
    return say("{} also count as suits, but have no cards of their own.", names)


def _speaks_of_strength(rules: play.TypedRules) -> bool:
    """Other than to compare two cards, which is worded as ranking, and while the order is fixed."""
    users = (each for each in rules.walk() if not isinstance(each, typed.Comparison))
    operands = (operand for each in users for operand in each.children())
    is_used = any(isinstance(each, typed.BuiltIn) and each.name == "strength" for each in operands)
    return is_used and not rules.rankings


def zones_and_values(at: Wording) -> Iterator[Entry]:
    """Players are not told of a value that they will meet in the step that sets it."""
    own = at.rules.built_in
    trick, taken, seen = own["trick"], own["taken"], _SEEN[own["stock"].visibility]
    lines = {  # whose it is, what is said of it, and whether that goes without saying
        "stock": ("the", f": the cards not yet dealt, {seen}", False),
        "hand": ("each", f" is {_SEEN[own['hand'].visibility]}", False),
        "trick": ("the", f": {_zone(trick, at)}", False),
        "taken": (f"each {taken.per}'s", f": {_zone(taken, at)}", False),
        "tricks": (
            f"each {at.kind(Type.HAND)}'s",
            ": the tricks won in this deal",
            own["tricks"] not in at.mentioned,
        ),
        "trump": ("the", f": {_start(own['trump'], at.layout)}", _starts_blank(own["trump"])),
    }
    if trick.visibility == "public" and not trick.ordered:
        del lines["trick"]
    for name, (whose, rest, is_obvious) in lines.items():
        if own[name].in_use and not (at.for_players and is_obvious):
            noun = styled(str(at.name(own[name])), "strong")
            yield item(("name", name), say("{} {}{}.", whose, noun, rest))
    for part in at.rules.book.with_hidden(model.NamedPart):
        variable = at.rules.declared.get(id(part))
        if variable and variable.role in ("other", "team") and variable in at.mentioned:
            text, notes = at.worded(part.span, _declared(variable, at)), at.notes(part.span)
            if notes or not (at.for_players and _starts_blank(variable)):
                yield item(part.key, text, notes, *at.tags(part))


def _starts_blank(variable: Variable) -> bool:
    """Whether it is a value that all can see, and that is unset whenever a deal begins."""
    is_plain = variable.kind == "value" and variable.role != "team" and not variable.kept
    return is_plain and variable.visibility == "public" and variable.initial == blank(variable.type)


def bookkeeping(at: Wording) -> Iterator[Entry]:
    """Such values get no entry, but a step that turns on one makes no sense without its start."""
    for variable in [each for each in at.mentioned if isinstance(each, Variable)]:
        if variable.role != "bookkeeping" or (at.for_players and _starts_blank(variable)):
            continue
        whose = "" if variable.per == "table" else f"For each {variable.per}, "
        text = say("{}{} is {}.", whose, at.name(variable), _start(variable, at.layout))
        if at.for_players:
            text = _declared(variable, at)
        notes = at.notes(variable.span) if at.for_players else ()
        yield item(("start", variable.name), text, notes)


def _zone(variable: Variable, at: Wording) -> str:
    seen = _SEEN[variable.visibility]
    if places := at.rules.tableaux.get(variable):
        columns = places[0][0].place and places[0][0].place.columns
        rows = f", in rows of {columns}" if columns else ""
        faces = _FACES[variable.visibility]
        return f"places numbered 1 to {len(places)}{rows}, each for any number of cards, {faces}"
    order = ". It keeps its order, and cards go on top unless a step says otherwise"
    return f"{'a pile, ' * (not at.for_players)}{seen}{order * variable.ordered}"


def _declared(variable: Variable, at: Wording) -> Phrase:
    per = at.kind(Type.HAND) if variable.per == "hand" else variable.per
    name = at.name(variable, "strong")
    if variable.role == "team":
        text = "the {} players: a team for one deal, empty at its start.{}"
        return say(text, name, _TEAMS[variable.visibility])
    if variable.type is Type.FLAG:
        subject = name if per == "table" else say("for each {}, {}", per, name)
    else:
        subject = say("{} {}", "the" if per == "table" else f"each {per}'s", name)
    if variable.label.strip().casefold() not in str(name).casefold():
        subject = say("{} (“{}”)", subject, variable.label)
    if variable.kind == "zone":
        return say("{}: {}.", subject, _zone(variable, at))
    type, known = variable.type, _KNOWN[variable.visibility]
    holds = f"a list of {type.name.lower()}" if type in MEMBER_OF else str(type)
    if at.for_players and type is Type.FLAG:
        applies = "applies" if variable.initial else "does not apply"
        return say("{} {} {}.{}", subject, applies, _lasting(variable), known)
    if at.for_players and not variable.words:
        return say("{}: {}.{}", subject, _start(variable, at.layout), known)
    if variable.words:
        holds = listed(f"“{spaced(word)}”" for word in variable.words)
    return say("{}: {}; {}.{}", subject, holds, _start(variable, at.layout), known)


def _start(variable: Variable, layout: Layout) -> str:
    if variable.type is Type.FLAG:
        start = "true" if variable.initial else "false"
    elif variable.initial == blank(variable.type):
        start = "empty" if variable.type in MEMBER_OF else "none"
    else:
        start = layout.show(variable.type, variable.initial)
    return f"{start} {_lasting(variable)}"


def _lasting(variable: Variable) -> str:
    return (
        "at first, and carried from deal to deal" if variable.kept else "at the start of each deal"
    )
