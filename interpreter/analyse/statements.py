"""Type the order of play."""

from dataclasses import replace

from ..errors import RuleError, Span
from ..machine.layout import MEMBER_OF, Type
from ..syntax import model
from . import choices, definitions, ranging, typed
from . import typed_play as play
from .analyser import Analyser
from .choices import guarded_test
from .conversions import require_fixed, require_fixed_parts, shared_type
from .declarations import one_of
from .functions import owner_type
from .operators import word_for
from .problems import AlreadyReported
from .scope import LOOP_EXITS, OWNER_TYPES, Binding, Scope, check_name, in_question
from .typed import Expr, Statement, Symbol

_COMPUTING = (
    *(model.Set, model.Add, model.If, model.Result, model.Leave),
    *(model.Repeat, model.RepeatUntil, model.Each, model.Turns),
)


class Statements:
    def __init__(self, analyser: Analyser) -> None:
        self.an = analyser

    def block(self, nodes: model.Block | None, scope: Scope) -> play.Block:
        body: list[Statement] = []
        for node in nodes or ():
            self.an.descend(node.span)
            with self.an.problems.reporting():
                if isinstance(node, model.Let):
                    before, scope = scope, scope.with_binding(node.name.text, Binding(None))
                    body.append(let := self._let(node, before))
                    scope = before.bind(let.symbol)
                else:
                    body.append(self._statement(node, scope))
            self.an.ascend()
        return tuple(body)

    def steps(self, part: model.Procedure, scope: Scope) -> Expr:
        known = len(self.an.problems.found)
        body = self.block(part.body, replace(scope, computing=True))
        if len(self.an.problems.found) > known or len(body) < len(part.body):
            raise AlreadyReported
        if not _gives_a_result(body):
            message = f"`{part.name.text}` can come to its end without a result."
            raise part.name.span.error("misplaced", message, "Make its last line a `result`.")
        results = [each for top in body for each in top.walk() if isinstance(each, play.Result)]
        type = shared_type([each.value for each in results])
        for result in results:
            result.value = self.an.to(result.value, type, scope)
        return typed.Steps(part.span, type, body)

    def _statement(self, node: model.Statement, scope: Scope) -> Statement:
        an, at = self.an, node.span
        if scope.computing and not isinstance(node, _COMPUTING):
            raise at.error(
                "misplaced",
                "A definition with a `result` only works it out, and changes nothing in the game.",
                "Use `let`, `set`, `add`, `if` and loops here, and do this where it is used.",
            )
        match node:
            case model.Deal():
                return self._deal(node, scope)
            case model.Move() | model.MoveUnder() | model.Shuffle():
                cards, target = (
                    an.expecting(node.cards, scope, Type.CARDS),
                    self._zone(node.target, scope),
                )
                if isinstance(node, model.Shuffle):
                    return play.Shuffle(at, cards, target)
                if isinstance(node, model.MoveUnder):
                    return play.Move(at, cards, target, under=True)
                return play.Move(
                    at, cards, target, face_down=_is_down(node.face) if node.face else None
                )
            case model.TurnOver():
                return play.TurnOver(at, self._zone(node.pile, scope))
            case model.TurnFace():
                return play.TurnFace(at, self._zone(node.places, scope), _is_down(node.face))
            case model.Open():
                return play.Open(at, self._zone(node.zone, scope))
            case model.Result():
                if not scope.computing:
                    remedy = "Write it in a definition, and use that by its name, without `do`."
                    raise at.error("misplaced", "Nothing here waits for a result.", remedy)
                return play.Result(at, an.value(node.value, scope))
            case model.Show():
                return play.Show(at, an.expecting(node.cards, scope, Type.CARDS))
            case model.Set():
                return self._set(node, scope)
            case model.Add():
                target = self._place(node.target, scope)
                target = target if target.type in MEMBER_OF else an.to(target, Type.NUMBER, scope)
                value = an.expecting(node.value, scope, target.type)
                return play.Add(at, value, target, isinstance(node, model.Subtract))
            case model.Announce():
                return play.Announce(at, an.text(node.sentence, scope))
            case model.Do():
                return self._do(node, scope)
            case model.Leave():
                return self._leave(node, scope)
            case model.Repeat():
                body = self.block(node.body, scope.in_loop())
                return play.Repeat(at, an.expecting(node.count, scope, Type.NUMBER), body)
            case model.RepeatUntil():
                until = guarded_test(an, node.until, scope)
                return play.RepeatUntil(at, until, self.block(node.body, scope.in_loop()))
            case model.Each():
                return self._each(node, scope)
            case model.Turns():
                start = an.expecting(node.start, scope, Type.PLAYER)
                scope = scope.about(player := in_question(Type.PLAYER, at))
                until = guarded_test(an, node.until, scope)
                return play.Turns(at, player, start, until, self.block(node.body, scope.in_loop()))
            case model.If():
                return self._if(node, scope)
            case model.Ask():
                return self._ask(node, scope)
        assert isinstance(node, model.Tricks)
        return self._tricks(node, scope)

    def _if(self, node: model.If, scope: Scope) -> Statement:
        test = guarded_test(self.an, node.test, scope)
        branch = play.If(node.span, test, self.block(node.yes, scope), self.block(node.no, scope))
        if play.asks(branch.yes + branch.no):
            require_fixed_parts(test)
        return branch

    def _let(self, node: model.Let, scope: Scope) -> play.Let:
        value, layout = self.an.value(node.value, scope), self.an.layout
        head = node.value.head if isinstance(node.value, model.Of) else node.value
        if head.span.text == "hand" and value.type is Type.HAND and layout.hands == layout.players:
            value = self.an.to(value, Type.CARDS, scope)
        if value.type in (Type.NONE, Type.EMPTY):
            raise node.value.span.error(
                "type-mismatch",
                f"This does not tell what kind of thing `{node.name.text}` holds.",
                f"Declare it above the phases instead, as in `value {node.name.text}: player`.",
            )
        symbol = Symbol(check_name(node.name), value.type, "let", node.name.span)
        return play.Let(node.span, symbol, value, value.type is Type.HAND and names_cards(value))

    def _deal(self, node: model.Deal, scope: Scope) -> Statement:
        an, at, to = self.an, node.span, node.target
        source = self._zone(node.source, scope) if node.source else None
        if to.span.text == "player":
            to = model.Name.model_construct(span=to.span, text="hand")
        each = None
        if node.each:
            anybodys = an.meaning(to, scope.about(in_question(Type.PLAYER, at)))
            each = in_question(owner_type(anybodys), at)
        target = self._zone(to, scope.about(each) if each else scope)
        if each and not any(isinstance(n, typed.Local) and n.symbol is each for n in target.walk()):
            message = f"There is only one `{to.span.text}`."
            raise to.span.error("type-mismatch", message, "Remove the word `each`.")
        word = node.count.text if isinstance(node.count, model.Name) else ""
        count: Expr | None
        if word in ("a", "all") and not (scope.get(word) or an.rules.book.find(("name", word))):
            count = typed.Literal(node.count.span, Type.NUMBER, 1) if word == "a" else None
        else:
            count = an.expecting(node.count, scope, Type.NUMBER)
        return play.Deal(at, count, source, each, target)

    def _zone(self, node: model.Expr, scope: Scope) -> Expr:
        return _one_place(self.an.expecting(node, scope, Type.CARDS))

    def _place(self, node: model.Expr, scope: Scope) -> Expr:
        """What a statement changes. One that a definition names is checked as it is expanded."""
        place = self.an.value(node, scope)
        match typed.plain(place):
            case typed.Stored(variable=variable):
                if variable.kind == "zone":
                    raise zone_is_no_value(node.span)
                can_change = variable.settable or scope.in_example
                self.an.rules.sets_led |= variable is self.an.rules.built_in["led"]
            case typed.Local(symbol=symbol):
                can_change = symbol.kind in ("let", "context", "parameter") or scope.in_example
            case other:
                can_change = isinstance(other, typed.Call | typed.Conditional | typed.Team)
        if scope.computing and not (isinstance(place, typed.Local) and place.symbol.kind == "let"):
            message = "A definition with a `result` can change only its own `let`s."
            raise node.span.error("misplaced", message, "Copy it first, with `let`.")
        if not can_change:
            raise cannot_change(node.span)
        return _one_place(place)

    def _set(self, node: model.Set, scope: Scope) -> Statement:
        an, target = self.an, self._place(node.target, scope)
        value = word_for(an, target, node.value, scope) or an.meaning(node.value, scope)
        if (target.type, value.type) != (Type.NUMBER, Type.NONE):
            value = an.to(value, target.type, scope)
        return play.Set(node.span, target, value)

    def _do(self, node: model.Do, scope: Scope) -> Statement:
        an = self.an
        part = an.names.part(node.name)
        if part is None:
            raise an.names.unknown(node.name, Scope())
        if not isinstance(part, model.Procedure):
            message = f"`{node.name.text}` is not something to do."
            remedy = "`do` needs a definition with statements: `define name { ... }`."
            raise node.name.span.error("type-mismatch", message, remedy)
        if definitions.has_a_result(part):
            message = f"`{node.name.text}` gives a result, and does nothing."
            raise node.name.span.error("type-mismatch", message, "Use it as a value, without `do`.")
        arguments = [definitions.argument(an, each, scope) for each in node.arguments or ()]
        instance, context = definitions.instantiate(
            an, part, arguments, scope, node.span, lambda _, inner: self.block(part.body, inner)
        )
        return play.Do(node.span, instance, tuple(each.value for each in arguments), context)

    def _leave(self, node: model.Leave, scope: Scope) -> Statement:
        what = one_of(node.what, ("phase", "deal", *LOOP_EXITS), "something that can be ended here")
        if what not in scope.exits and (scope.computing or not scope.together):
            message = f"There is no {what} to end here."
            raise node.span.error("misplaced", message, f"Put it inside the {what} that it ends.")
        if what not in scope.exits:
            raise node.span.error(
                "misplaced",
                f"`end {what}` cannot be used here.",
                "Let everybody finish choosing first: put it after the `together` block.",
            )
        return play.Leave(node.span, what)

    def _each(self, node: model.Each, scope: Scope) -> Statement:
        an = self.an
        item, items = ranging.named_items(an, node.name, node.items, scope)
        if (node.start and item.type not in OWNER_TYPES) or (
            node.together and (item.type not in (Type.PLAYER, Type.HAND) or scope.together)
        ):
            message = "Only players and hands can go round `from` someone, or act `together`, once."
            raise node.span.error("misplaced", message, "Remove that word.")
        inner = replace(scope, exits=(), together=True) if node.together else scope
        inner = inner.in_loop(("turn",) if node.together else LOOP_EXITS)
        body = self.block(node.body, inner.bind(item))
        start = an.owner(an.value(node.start, scope)) if node.start else None
        if start and start.type is Type.SIDE and item.type is not Type.SIDE:
            start = an.to(start, Type.PLAYER, scope)
        return play.Each(node.span, item, items, start, node.together is not None, body)

    def _ask(self, node: model.Ask, scope: Scope) -> Statement:
        an, at, asked = self.an, node.span, None
        who = an.value(node.who, scope)
        if who.type is not Type.HAND:
            who = an.to(who, Type.PLAYER, scope)
        if not (isinstance(node.who, model.Name) and node.who.text == "player" and scope.owner(at)):
            scope = scope.about(asked := in_question(who.type, at))
        owner = scope.owner(at)
        hand = owner if owner and owner.type is Type.HAND else None
        offers = choices.offers(an, node.lines, scope, self.block, at)
        prompt = an.text(node.prompt, scope)
        return play.Ask(at, who, asked, hand, node.secretly is not None, prompt, offers)

    def _tricks(self, node: model.Tricks, scope: Scope) -> Statement:
        an, at, lines = self.an, node.span, node.lines or ()
        listed = next((line.hands for line in lines[::-1] if isinstance(line, model.Order)), ())
        order = [an.value(each, scope) for each in listed]
        is_a_set = len(order) == 1 and order[0].type in MEMBER_OF
        order = [an.to(each, Type.HANDS if is_a_set else Type.HAND, scope) for each in order]
        ties = [
            one_of(line.which, ("first", "last"), "one of two equal cards")
            for line in lines
            if isinstance(line, model.Ties)
        ]
        hand, card = in_question(Type.HAND, at), in_question(Type.CARD, at)
        trick, inside = Symbol("trick", Type.CARDS, "item", at), scope.in_loop(("loop",))
        to_play = inside.about(hand)
        after: dict[str, play.Block] = {"card": (), "trick": ()}
        for line in lines:
            if isinstance(line, model.After):
                what = one_of(line.what, after, "something that is played")
                inner = to_play.bind(card) if what == "card" else inside.bind(trick)
                after[what] += self.block(line.body, inner)
        held = an.to(typed.Local(at, Type.HAND, hand, implied=True), Type.CARDS, scope)
        a_card = play.Offer(at, "play", None, card, held, None, ())
        _, *offers = choices.offers(an, lines, to_play, self.block, at, a_card)
        return play.Tricks(
            at,
            node,
            leader=an.expecting(node.leader, scope, Type.HAND),
            until=an.test(node.until, scope),
            count=an.optional(node.count, scope, Type.NUMBER),
            playing=order[0] if is_a_set else None,
            order=() if is_a_set else tuple(order),
            last_wins_ties="last" in ties,
            hand=hand,
            card=card,
            trick=trick,
            obligations=a_card.obligations,
            offers=tuple(offers),
            after_card=after["card"],
            after_trick=after["trick"],
            dummies=tuple(
                play.Dummy(
                    line.span,
                    an.expecting(line.hand, scope, Type.HAND),
                    an.expecting(line.player, scope, Type.PLAYER),
                )
                for line in lines
                if isinstance(line, model.Dummy)
            ),
        )


def _is_down(face: model.Name) -> bool:
    return one_of(face, ("up", "down"), "a way for a card to face") == "down"


def _gives_a_result(body: play.Block) -> bool:
    last = body[-1] if body else None
    if isinstance(last, play.If):
        return _gives_a_result(last.yes) and _gives_a_result(last.no)
    return isinstance(last, play.Result)


def _one_place(place: Expr) -> Expr:
    """Whatever chooses between zones or values has to do so before the game."""
    if not isinstance(typed.plain(place), typed.Stored | typed.HandOf | typed.BuiltIn):
        require_fixed(place)
    return place


def names_cards(hand: Expr) -> bool:
    """`hand` and `forehand` are said of cards, while `winner` and `left of leader` name a seat."""
    return any(isinstance(each, typed.HandOf | typed.Local) for each in typed.outcomes(hand))


def cannot_change(at: Span) -> RuleError:
    return at.error(
        "misplaced",
        f"`{at.text}` is not a single value that the rules can change.",
        "Change a `value`, a `let`, `trump`, `tricks`, `score`, `leader` or `winner`.",
    )


def zone_is_no_value(at: Span) -> RuleError:
    message = f"`{at.text}` is a zone, whose cards have to come from somewhere."
    return at.error("misplaced", message, "Use `move` or `deal`.")
