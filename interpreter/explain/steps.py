"""Word the order of play as steps to follow."""

from dataclasses import replace
from typing import cast

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_TYPES
from ..analyse.typed import Expr, Symbol, plain
from ..machine.layout import MEMBER_OF, Type
from . import choices
from .clauses import Wording
from .document import Step, Steps, asking, bullets, noted, under
from .lets import LAST_ROUND
from .phrase import CONDITIONAL, JOINED, OPEN, RELATIVE, TIGHT, Phrase, joined, say, spaced, styled
from .shapes import is_local, is_single, literal
from .simplify import Alias, FilledIn, Retold, Simplifier

_ORDER_MATTERS = play.Ask | play.Deal | play.Do | play.Leave | play.Result | play.Tricks
_ROUNDS = {
    "loop": "stop repeating",
    "turn": "skip the rest of this round",
    LAST_ROUND: "make this the last repetition",
}
_WHOLE_TURN = {**_ROUNDS, "loop": "the turn ends at once", LAST_ROUND: "the turn ends after this"}
_TURNS = {"loop": "stop taking turns", "turn": "skip the rest of this turn"}
_PLACES = ("pile", "table", "board", "hand", "crib", "middle", "centre")
_FACES = ("face up", "face down")


class StepWording:
    """Words for simplified statements."""

    def __init__(self, simplifier: Simplifier) -> None:
        self._usage = simplifier.usage
        self._introduced: set[int] = set()

    def block(self, nodes: play.Block, at: Wording) -> Steps:
        steps: list[Step] = []
        for node in nodes:
            if worded := self._statement(node, at):
                at.worded(node.span, worded[0].text)
            steps += noted(worded, at.notes(node.span))
            if isinstance(node, play.Let):
                at = at.naming(node.symbol)
        return tuple(steps)

    def _statement(self, node: typed.Statement, at: Wording) -> Steps:
        match node:
            case Retold():
                return (retelling(node, at),)
            case play.If():
                return self._if(node, at, "if")
            case play.Each():
                return self._each(node, at)
            case play.Repeat():
                times = choices.so_many(node.count, "once", "times", at)
                opening = say("do this {}", "twice" if literal(node.count) == 2 else times)
                return under(
                    opening.loosened(OPEN), self.block(node.body, replace(at, loop=_ROUNDS))
                )
            case play.RepeatUntil() if literal(node.until):
                return ()
            case play.RepeatUntil():
                return self._repeat_until(node, at)
            case play.Turns():
                return (self._turns(node, at),)
            case FilledIn():
                return self._filled_in(node, at)
            case play.Ask():
                return (choices.ask(node, at, self.block),)
            case play.Tricks():
                writes = self._usage((*node.after_card, *node.offers)).writes
                sets_winner = at.rules.built_in["winner"] in writes
                return (choices.tricks(node, at, self.block, sets_winner),)
            case play.Add() if literal(node.value) == 0:
                return ()
            case play.Announce():
                return (Step(say("announce: {}", at.noun(node.text))),)
        return (Step(say("{}.", _action(node, at))),)

    def _repeat_until(self, node: play.RepeatUntil, at: Wording) -> Steps:
        body = self.block(node.body, replace(at, loop=_ROUNDS))
        extent = _until(node.until, at, "round")
        if at.for_players and literal(node.until) is None:
            extent = say("as long as {}", at.clause(node.until, denied=True))
        question = asking(say("again and again, {}", extent), body)
        return question or under(say("do this again and again {}", extent).loosened(OPEN), body)

    def _turns(self, node: play.Turns, at: Wording) -> Step:
        inside, start = replace(at.about(node.player), loop=_TURNS), node.start
        skipping = say("")
        if isinstance(among := plain(start), typed.Among):
            others = at.state_of(among.others) or at.any_of(among.others).enclosed(RELATIVE)
            skipping = say(" and skipping whoever is not {} by then", others)
            start = among.who if among.way in ("next", at.way) else start
        until, first = _until(node.until, inside, "turn"), at.operand(start, RELATIVE)
        text = say("take turns, starting with {}{}, {}. In a turn", first, skipping, until)
        if at.for_players and literal(node.until) is None:
            template = "take turns, starting with {}{}. No further turn begins once {}. In a turn"
            text = say(template, first, skipping, inside.clause(node.until))
        match node.body if at.for_players else ():
            case (play.RepeatUntil(until=typed.Literal(value=0)) as loop,):
                text = say("{}, again and again until it ends", text)
                body = self.block(loop.body, replace(inside, loop=_WHOLE_TURN))
            case _:
                body = self.block(node.body, inside)
        return (*asking(text, body), Step(say("{}:", text), body))[0]

    def _if(self, node: play.If, at: Wording, opening: str) -> Steps:
        yes = self.block(node.yes, at)
        test = at.clause(node.test, denied=not yes)
        text = say("{} {}", opening, test).loosened(OPEN if test.looseness > JOINED else TIGHT)
        if not yes:
            return under(text, self.block(node.no, at))
        match node.no:
            case (play.If() as following,):
                no = noted(self._if(following, at, "otherwise, if"), at.notes(following.span))
            case _:
                no = under(say("otherwise"), self.block(node.no, at))
        # In one sentence with another "if", the "otherwise" could go with either.
        is_nested = bool(no) and yes[0].form == "governed"
        return (*(asking(text, yes) or under(text, yes, is_nested)), *no)

    def _each(self, node: play.Each, at: Wording) -> Steps:
        inside, each = at.about(node.item), at.each(node.item, node.items)
        kind, start = at.kind(node.items.type), _first_seat(at, node.start)
        loop = {
            "loop": f"stop here, and leave out the remaining {kind}s",
            "turn": f"go on to the next {kind}",
        }
        inside = replace(inside, loop=loop)
        how = say("from the bottom up" if _is_ordered(node.items) else "in order")
        if node.item.type in OWNER_TYPES:
            how = say("in turn, {}", start)
        if node.together:
            how = say("at the same time, showing nothing until all have finished")
        is_plain = isinstance(node.items, typed.Everything) and not node.together
        who = say("each {}{} {}", each, "" if is_plain else ",", how)
        is_player = at.kind(node.item.type) == "player" and node.item in inside.determiners
        match node.body if is_player else ():
            case (play.Ask() as ask,) if _is_put_to(ask, node.item, at):
                step = choices.ask(ask, inside, self.block, say("{},", who))
                return noted((step,), at.notes(ask.span))
            case (play.Deal(count=typed.Literal() as count, source=None, each=None) as deal,):
                if _is_own_hand(deal.target, node.item, at) and not node.together:
                    cards = choices.so_many(count, "a card", "cards at once", at)
                    text = say("deal {} to each {}, {}.", cards, each, start)
                    return (Step(text, (), at.notes(deal.span)),)
        steps = self.block(node.body, inside)
        if node.start or node.together or self._order_matters(node):
            return under(say("for {}", who).loosened(OPEN), steps)
        return under(say("for each {}", each), steps)

    def _order_matters(self, node: play.Each) -> bool:
        """Whether one round may set what the next one sets or reads."""
        sets = (each.target for each in node.walk() if isinstance(each, play.Set))
        owners = (each.owner if isinstance(each, typed.Stored) else None for each in sets)
        are_own = (is_local(owner, node.item) for owner in owners)
        return not all(are_own) or self._usage(node.body).has(_ORDER_MATTERS)

    def _filled_in(self, node: FilledIn, at: Wording) -> Steps:
        steps = self.block(node.body, at)
        if steps and not at.for_players:
            whole = say(" ".join(["{}"] * len(steps)), *(each.text.capitalised() for each in steps))
            at.worded(node.part.span, at.worded(node.span, whole))
        if len(steps) > 1 and not at.for_players:
            title = styled(f"{spaced(node.part.name.text)}:", "strong")
            steps = (Step(title, steps, form="caption"),)
        if not steps or id(node.part) in self._introduced:
            return steps
        self._introduced.add(id(node.part))
        tagged = replace(steps[0], tags=(*at.tags(node.part), *steps[0].tags))
        return noted((tagged, *steps[1:]), at.notes(node.part.span))


def retelling(node: Retold, at: Wording) -> Step:
    """The comment as a step. What it calls by name is explained elsewhere on the sheet."""
    at.mentioned.update((each, None) for each in node.named if not isinstance(each, Symbol))
    opening, *rest = node.comment
    assert isinstance(opening, Phrase)
    inner: list[Step] = []
    for block in rest:
        inner += [Step(block)] if isinstance(block, Phrase) else cast(Steps, block)
    return Step(opening, bullets(inner), form="governed")


def _is_one_player(node: Expr) -> bool:
    return is_single(node) and plain(node).type in (Type.PLAYER, Type.HAND)


def _is_ordered(cards: Expr) -> bool:
    return isinstance(zone := plain(cards), typed.Stored) and zone.variable.ordered


def _is_put_to(ask: play.Ask, player: Symbol, at: Wording) -> bool:
    """Whether the question is for the player, or (on their own sheet) for one of their hands."""
    who = plain(ask.who)
    return is_local(who.owner if at.for_players and isinstance(who, typed.HandOf) else who, player)


def _is_own_hand(node: Expr, symbol: Symbol, at: Wording) -> bool:
    if isinstance(hand := plain(node), typed.HandOf) and not at.several_hands:
        return is_local(hand.owner, symbol)
    return is_local(hand, symbol)


def _first_seat(at: Wording, start: Expr | None = None) -> Phrase:
    if start:
        return say("starting with {}", at.operand(start, RELATIVE))
    if at.layout.players == 2:
        return say("starting with the dealer's opponent")
    return say("starting on the dealer's {}", at.way)


def _until(test: Expr, at: Wording, round: str) -> Phrase:
    if literal(test) == 0:
        return say("until a step says otherwise")
    return say("until {} (checked before each {})", at.clause(test), round)


def _action(node: typed.Statement, at: Wording) -> Phrase:
    match node:
        case play.Deal():
            return _deal(node, at)
        case play.Shuffle():
            return say("shuffle {} into the stock", at.operand(node.cards, RELATIVE))
        case play.Move():
            cards, way = at.operand(node.cards, RELATIVE), "under" if node.under else "to"
            face = "" if node.face_down is None else f", {_FACES[node.face_down]}"
            return say("move {} {} {}{}", cards, way, _pile(node.target, at), face)
        case play.TurnOver():
            return say("turn {} over, so that the bottom card is on top", at.noun(node.pile))
        case play.TurnFace():
            return say("turn {} {}", at.all_of(node.places), _FACES[node.face_down])
        case play.Open():
            return say("lay {} open, for all to see until the deal ends", at.noun(node.zone))
        case play.Result():
            return say("the result is {}", at.noun(node.value))
        case play.Show():
            return say("show {} to everyone", at.operand(node.cards, RELATIVE))
        case play.Set():
            return _set(node, at)
        case play.Add() if _is_one_player(node.value) and (state := at.state_of(node.target)):
            who, now = at.operand(node.value, RELATIVE), "no longer" if node.subtracts else "now"
            return say("{} is {} {}", who, now, state)
        case play.Add():
            taking = (
                "subtract {} from {}" if node.target.type is Type.NUMBER else "remove {} from {}"
            )
            template = taking if node.subtracts else "add {} to {}"
            return say(template, at.operand(node.value, RELATIVE), at.target(node.target))
        case Alias():
            template = "let {} stand for {}, as that is each time it is mentioned"
            return say(template, at.local(node.symbol), at.noun(node.value))
        case play.Let():
            value = at.noun(node.value)
            if at.is_place(node.value):
                value = say("the cards now in {}", value)
            return _let(node, value, at)
        case play.Do():
            given = at.given(node)
            about = say(" for {}", joined(given, "and")) if given else ""
            return say("follow the steps of {}{}", at.name(node.instance), about)
    assert isinstance(node, play.Leave)
    if at.for_players and node.what == "phase" and at.phase:
        return say("skip the rest of “{}”", styled(at.phase).capitalised())
    return say("{}", at.loop.get(node.what, f"skip the rest of this {node.what}"))


def _let(node: play.Let, value: Phrase, at: Wording) -> Phrase:
    name = at.local(node.symbol)
    if not at.for_players:
        return say("let {} be {}", name, value)
    if node.symbol.type is Type.FLAG:
        applies = at.flag(typed.Local(node.span, Type.FLAG, node.symbol), literal(node.value) != 0)
        if literal(node.value) is not None:
            return say("to begin with, {}", applies)
        return say("{} if, at this point, {}", applies, at.clause(node.value))
    is_everybody = isinstance(node.value, typed.Everything)
    if node.symbol.type is Type.PLAYERS and (is_everybody or literal(node.value) == 0):
        state = at.state_of(typed.Local(node.span, Type.PLAYERS, node.symbol))
        who = "everybody" if is_everybody else "nobody"
        return say("to begin with, {} is {}", who, state or say("one of {}", name))
    if isinstance(node.value, typed.Literal):
        return say("{} start{} as {}", name, "s" * (not name.plural), value)
    if node.symbol.type is not Type.NUMBER and not value.looseness:
        return say("call {} {}", value, name)
    return say("{} {}: {}", "work out" if node.symbol.type is Type.NUMBER else "note", name, value)


def _pile(node: Expr, at: Wording) -> Phrase:
    """A zone that cards go to. One that is named after a card would be taken for that card."""
    words, zone = at.noun(node), plain(node)
    if isinstance(zone, typed.Stored) and zone.variable in at.rules.tableaux:
        return say("the first empty place of {}", words)
    if isinstance(zone, typed.Stored) and zone.variable.role == "other" and not words.plural:
        name = at.name(zone.variable)
        if words.runs[-1] == name.runs[-1] and not str(name).endswith(_PLACES):
            return say("{} pile", words)
    return words


def _deal(node: play.Deal, at: Wording) -> Phrase:
    cards = say("all the cards")
    if node.count:
        cards = choices.so_many(node.count, "a card", "cards", at)
    if node.source and not at.is_built_in(node.source, "stock"):
        template = (
            "{} from the top of {}" if _is_ordered(node.source) else "{}, picked blind from {},"
        )
        cards = say(template, cards, at.noun(node.source))
    elif not node.each:
        cards = say("{} from the stock", cards)
    hand = plain(node.target)
    is_a_hand = isinstance(hand, typed.HandOf) or hand.type is Type.HAND
    if at.for_players and is_a_hand and not (node.each or at.several_hands):
        who = at.operand(hand, RELATIVE)
        return say("{} draw{} {}", who, "s" * (not who.plural), cards)
    if not node.each:
        return say("deal {} to {}", cards, _pile(node.target, at))
    inside = replace(at.about(node.each, "each"), latest=None)
    is_own = _is_own_hand(node.target, node.each, at)
    target = inside.local(node.each) if is_own else inside.noun(node.target)
    if is_own and not node.count:
        target = say("the {}s", at.kind(node.each.type))
    singly = ", one at a time" * (literal(node.count) != 1)
    return say("deal {} to {}{}, {}", cards, target, singly, _first_seat(at))


def _set(node: play.Set, at: Wording) -> Phrase:
    type, target = node.target.type, plain(node.target)
    if type is Type.FLAG:
        if (truth := literal(node.value)) is not None:
            return at.flag(target, bool(truth), is_change=True)
        test, change = at.clause(node.value).enclosed(CONDITIONAL), at.flag(target, True, True)
        return say("{} if {}, and otherwise {}", change, test, "not" if at.for_players else "false")
    if plain(node.value).type is Type.NONE and type not in MEMBER_OF:
        return say("{} any more", at.absence(target, False))
    place, value = at.target(target), at.noun(node.value)
    if at.is_built_in(target, "leader") and at.moment == "after a trick":
        return say("{} leads instead", value.enclosed(CONDITIONAL))
    if at.is_built_in(target, "trump") and value.looseness == CONDITIONAL:
        return say("trumps are {}", value)
    if type in OWNER_TYPES and not value.looseness:
        return say("{} becomes {}", value, place)
    if type is Type.NUMBER or type in MEMBER_OF:
        return say("set {} to {}", place, value)
    return say("{} {} now {}", place, "are" if place.plural else "is", value)
