"""Word the players' decisions: questions, tricks, the moves on offer and the rules on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce

from ..analyse import typed_play as play
from ..analyse.typed import Everything, Expr, Local, plain
from ..expand.constants import constant
from ..machine.instructions import NONE
from ..machine.layout import Type
from ..machine.program import SILENT_VERBS
from ..syntax import model
from .clauses import Wording
from .document import Step, Steps, bullets, noted, only, under
from .phrase import CONDITIONAL, RELATIVE, Phrase, a, joined, say, spaced, styled
from .shapes import literal

WordBlock = Callable[[play.Block, Wording], Steps]

_DUTIES = {
    "must": "they must {} {}, if they can",
    "must not": "they must not {} {}, unless they have no other choice",
    "may only": "they may only {} {}",
    "may always": "they may always {} {}, and no later rule can force them to",
}
_DUMMY = "{} chooses the cards of {}, which lie open from the first that is played, if not before."
_SUITLESS = (
    "{} The {} has no suit and never wins{}; if it is led, the next card that has a suit sets the"
    " suit led."
)
_WINNER_IS_SET = (
    "{} A step that names the trick's winner overrides this, but only for the time being: a later"
    " card takes the trick back if it is the best card so far."
)


def ask(node: play.Ask, at: Wording, block: WordBlock, who: Phrase | None = None) -> Step:
    if at.kind(node.who.type) == "hand":
        who = say("for {}, {}", at.operand(node.who, CONDITIONAL), who or "the player")
    who = who or at.operand(node.who, CONDITIONAL)
    inside = at.about(node.asked) if node.asked else at
    if node.asked and isinstance(node.who, Local) and node.who.symbol in at.determiners:
        inside = at.alias(node.asked, node.who.symbol)
    prompt = inside.noun(node.prompt)
    question, aside = say("{} is asked {} and", who, prompt), say("")
    if at.for_players:
        has_prompt = node.prompt.holes or node.prompt.pieces[0]
        question, aside = who, say(" ({})", prompt) if has_prompt else aside
    secretly = " in secret" * node.secret
    rules = _rules(node.offers, inside)
    match node.offers:
        case (play.Offer(chosen=chosen) as offer,) if chosen and not inside.conditions(offer.when):
            verb = f"{offer.verb}s" if offer.verb in SILENT_VERBS else f"must {offer.verb}"
            choice, after = _choice(offer, inside)
            text = say("{} {}{} {}", question, spaced(verb), secretly, choice)
            if at.for_players:
                manner = ", in secret" * node.secret
                text = say("{} {} {}{}{}", question, spaced(verb), choice, manner, aside)
            body, comment = block(offer.body, after), at.notes(offer.span)
            if at.for_players and (limited := _with_rule(text, rules, body)):
                return noted((limited,), comment)[0]
            if rules or not body:
                inner = bullets((*rules, *under(say("then"), body)))
                return Step(say("{}.", text), inner, comment)
            if not (step := only(body)):
                return Step(say("{}. Then:", text), body, comment)
            whole = say("{}; then {}", text, step.text)
            if at.for_players:
                whole = say("{}. {}", text, step.text.capitalised())
            step = replace(step, text=whole, form="compound")
            return noted((step,), comment)[0]
    if at.for_players:
        rules = ()  # each is under its own move
    elif len(rules) == 1 and rules[0].form != "caption":
        rules = (Step(say("a rule limits the choice:"), rules, numbered=False, form="caption"),)
    offers = _offers(node.offers, inside, block)
    text = say("{} does one of these{}{}:", question, secretly, aside)
    return Step(text, (*offers, *rules), form="question" if at.for_players else "action")


def _offers(nodes: Sequence[play.Offer], at: Wording, block: WordBlock) -> Steps:
    """Players are told once what follows, if that is the same for three moves or more."""
    if at.for_players and len(nodes) > 2 and not any(each.chosen for each in nodes):
        # Each body is worded only once, since a procedure's comment goes with its first use.
        bodies = {each.body: block(each.body, replace(at, to_play=None)) for each in nodes}
        first, *others = (bodies[each.body] for each in nodes)
        if first and all(each == first for each in others):
            moves = (_offer(each, at, lambda *_: ()) for each in nodes)
            return *moves, *bullets(under(say("after any of these"), first))
        return tuple(_offer(each, at, lambda body, _: bodies[body]) for each in nodes)
    return tuple(_offer(each, at, block) for each in nodes)


def _offer(node: play.Offer, at: Wording, block: WordBlock) -> Step:
    text, inside = styled(spaced(node.verb), "strong"), at
    if node.chosen:
        choice, inside = _choice(node, at)
        text = say("{} {}", text, choice).loosened(choice.looseness)
    if condition := at.conditions(node.when):
        mark = ";" if text.looseness >= RELATIVE else ","
        text = say("{}{} allowed only if {}", text, mark, condition)
    body = block(node.body, replace(inside, to_play=None))
    if at.for_players and (rules := _rules([node], at)):
        inner = bullets((*rules, *under(say("then"), body)))
        step = _with_rule(text, rules, body) or Step(say("{}.", text), inner)
    elif len(body) == 1 and not body[0].inner:
        step = replace(body[0], text=say("{}. {}", text, body[0].text.capitalised()))
    else:
        step = Step(say("{}. Then:" if body else "{}.", text), body)
    at.worded(node.span, step.text)
    return bullets(noted((step,), at.notes(node.span)))[0]


def _with_rule(move: Phrase, rules: Steps, body: Steps) -> Step | None:
    """A move, its one rule and what follows, in one paragraph."""
    if not (rule := only(rules)) or rule.notes:
        return None
    text = say("{}. {}", move, rule.text.capitalised())
    if step := only(body):
        return replace(step, text=say("{} {}", text, step.text.capitalised()), form="compound")
    return Step(say("{} Then:", text) if body else text, body, form="compound")


def _choice(node: play.Offer, at: Wording) -> tuple[Phrase, Wording]:
    """What is chosen, and the scope in which it has been."""
    things, inside = [], at
    for thing in node.things:
        words = inside.any_of(thing.items)
        if inside.is_place(thing.items):
            words = say("a card from {}", inside.operand(thing.items))
        inside = inside.about(thing.chosen, "that")
        is_named = thing.chosen not in inside.determiners
        if is_named and at.for_players:
            words = say("{} ({})", a(inside.common_noun(thing.chosen)), words)
        elif is_named:
            words = say("{}: {}", inside.local(thing.chosen), words).loosened(words.looseness)
        elif at.for_players and isinstance(thing.items, Everything):
            words = a(at.kind(thing.items.type))
        things.append(words)
    words = joined([*(each.enclosed() for each in things[:-1]), things[-1]], "and")
    if node.worth:
        words = say("{} (worth {})", words, inside.noun(node.worth)).loosened(words.looseness)
    return words, inside


def _rules(offers: Iterable[play.Offer], at: Wording) -> Steps:
    rules = tuple(_rule(each, offer, at) for offer in offers for each in offer.obligations)
    if len(rules) < 2:
        return bullets(rules)
    text = say("these rules apply in order, each to the choices that the earlier ones leave:")
    return (Step(text, rules, numbered=False, form="caption"),)


def _rule(node: play.Obligation, offer: play.Offer, at: Wording) -> Step:
    rule = node.rule
    if node.is_a_test:
        inside = reduce(lambda scope, thing: scope.about(thing.chosen, "that"), offer.things, at)
        what = say("so that {}", inside.clause(node.items))
    elif offer.argument is Type.CARDS and rule.duty != "must not":
        what = say("from among {}", at.all_of(node.items).enclosed(CONDITIONAL))
    else:
        what = at.any_of(node.items).enclosed(CONDITIONAL)
    text = say(_DUTIES[rule.duty], spaced(rule.verb.text), what)
    motto = rule.text and rule.text.text.strip(" .\t")
    if at.for_players and rule.duty == "must" and at.is_built_in(node.items, "led"):
        who, can = ("each hand", "it can") if at.several_hands else ("a player", "they can")
        template = "{} must {} (play a card of the suit led) if {}"
        text, motto = say(template, who, styled("follow suit", "strong"), can), None
    if condition := at.conditions(node.obeyed_when, node.when):
        text = say("when {}, {}", condition, text)
    text = at.worded(rule.span, at.worded(node.line.span, say("{}.", text)))
    # The words of a rule that is obeyed only at times would claim too much by themselves.
    is_occasional = at.for_players and at.conditions(node.obeyed_when)
    if motto and is_occasional:
        text = say("{} ({}.)", text, motto)
    elif motto:
        text = say("{} {}", styled(f"{motto}.", "strong"), text.capitalised())
    comment = (*at.notes(node.line.span), *(at.notes(rule.span) if rule is not node.line else ()))
    return Step(text, (), comment, tags=at.tags(rule))


def tricks(node: play.Tricks, before: Wording, block: WordBlock, sets_winner: bool) -> Step:
    """What the language says of every trick, with what this game adds."""
    at = replace(before, moment="in a trick", loop={"loop": "stop playing tricks"})
    hand = at.about(node.hand)
    turn = replace(hand, to_play=node.hand)
    points = [*_for_line((_order(node, at),), node, at, model.Order)]
    for dummy in (each for each in node.dummies if plain(each.hand).type is not Type.NONE):
        player, whose = at.operand(dummy.player, RELATIVE), at.operand(dummy.hand, RELATIVE)
        points.append(
            Step(at.worded(dummy.span, say(_DUMMY, player, whose)), (), at.notes(dummy.span))
        )
    a_card = play.Offer(node.span, "play", None, node.card, node.leader, None, (), node.obligations)
    points += _rules([a_card], turn) or [Step(say("any card may be played."))]
    if at.for_players and node.obligations:
        points.append(Step(say("apart from that, any card may be played.")))
    if node.offers:
        offers = _offers(node.offers, turn, block)
        offers += () if at.for_players else _rules(node.offers, turn)
        in_a_row = ", one after another" * at.for_players
        opening = say(
            "before playing a card, the player in turn may also do any of these{}:", in_a_row
        )
        points.append(Step(opening, offers))
    steps = under(say("as each card is played"), block(node.after_card, hand.about(node.card)))
    points += _for_line(steps, node, at, model.After, "card")
    points += _for_line((Step(_winner(node, at, sets_winner)),), node, at, model.Ties)
    if at.several_hands:
        points.append(Step(say("the winning hand leads next, and its player captures the cards.")))
    else:
        points.append(Step(say("the winner captures the cards and leads to the next trick.")))
    after = replace(at.about(node.trick, "that"), moment="after a trick")
    steps = under(say("after each trick"), block(node.after_trick, after))
    points += _for_line(steps, node, at, model.After, "trick")

    text = say("play tricks until the hands are empty")
    if node.count:
        text = say("play {}", so_many(node.count, "one trick", "tricks", before))
    if node.until and literal(node.until) != 0:
        text = say("{}, stopping before a trick if {}", text, before.clause(node.until))
    leader = before.operand(node.leader, CONDITIONAL).capitalised()
    return Step(say("{}. {} leads first.", text, leader), bullets(points))


def so_many(count: Expr, one: str, several: str, at: Wording) -> Phrase:
    if literal(count) is None:
        return say("as many {} as {}", several, at.operand(count))
    return say("{}", one) if literal(count) == 1 else say("{} {}", at.noun(count), several)


def _for_line(
    steps: Steps, node: play.Tricks, at: Wording, kind: type[model.Node], what: str = ""
) -> Steps:
    """The steps with the comments of the lines of this kind, which they put into words."""
    for line in reversed(node.source.lines or ()):
        if (
            steps
            and isinstance(line, kind)
            and (not isinstance(line, model.After) or line.what.text == what)
        ):
            at.worded(line.span, steps[0].text)
            steps = noted(steps, at.notes(line.span))
    return steps


def _order(node: play.Tricks, at: Wording) -> Step:
    if node.order:
        text = say("a trick has {} cards, played in this order by:", len(node.order))
        hands = [at.noun(hand) for hand in node.order]
        if at.several_hands and at.is_built_in(node.order[0], "leader"):
            hands[0] = say("the leading hand")
        return Step(text, tuple(map(Step, hands)))
    onward = "the leader first" if at.layout.players == 2 else f"going {at.way} from the leader"
    onward += ", from the same kind of hand as the leader" * at.several_hands
    if not node.playing:
        return Step(say("each player plays one card, {}.", onward))
    template = "{} play one card each, {}. If the leader is not among them, the next player leads."
    return Step(say(template, at.operand(node.playing, RELATIVE), onward))


def _winner(node: play.Tricks, at: Wording, sets_winner: bool) -> Phrase:
    cards = at.layout.cards
    if at.rules.built_in["trump"].in_use:
        text = say("the highest trump wins the trick, or else the highest card of the suit led.")
    else:
        text = say("there are no trumps: the highest card of the suit led wins the trick.")
    specials = [
        each for each in at.rules.specials if not each.when or constant(at.rules, each.when) != 0
    ]
    if suitless := dict.fromkeys(card.shown for card in cards if card.suit == NONE):
        text = say(_SUITLESS, text, joined(suitless, "or"), " in this way" * bool(specials))
    if specials:
        text = say("{} What is said of special cards, under Cards, comes before all this.", text)
    if node.last_wins_ties or len({card.face for card in cards}) < len(cards):
        which = "later" if node.last_wins_ties else "earlier"
        text = say("{} Of two equal cards, the {} one wins.", text, which)
    return say(_WINNER_IS_SET, text) if sets_winner else text
