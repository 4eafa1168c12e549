"""Change the offers and rules of questions, which a variant finds by their phase.

A question is an `ask` or a `play tricks`. It belongs to each phase that reaches it, in its own
statements or through `do`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..errors import RuleError, did_you_mean, listed
from ..syntax import model
from .parts import Registry, rewritten

Lines = tuple[model.Node, ...]
RuleLine = model.Rule | model.Obey


@dataclass(frozen=True)
class _Question:
    node: model.Ask | model.Tricks
    holder: model.NamedPart  # the phase or definition in which it is written

    @property
    def lines(self) -> Lines:
        return self.node.lines or ()

    @property
    def offers(self) -> list[model.Offer]:
        return [line for line in self.lines if isinstance(line, model.Offer)]

    @property
    def verbs(self) -> list[str]:
        return [offer.verb.text for offer in self.offers]

    @property
    def choice_verbs(self) -> list[str]:
        """Those that a rule can be about."""
        built_in = ["play"] if isinstance(self.node, model.Tricks) else []
        return built_in + [offer.verb.text for offer in self.offers if offer.arguments]

    @property
    def rules(self) -> list[str]:
        return [line.name.text for line in self.lines if isinstance(line, RuleLine)]


def add_offer(entry: model.AddOffer, registry: Registry) -> None:
    verb = entry.offer.verb
    if entry.question is None:
        raise verb.span.error(
            "misplaced",
            "This does not say where the move is to be offered.",
            f"Name the phase, as in `offer in play to {verb.text}`.",
        )
    phase, place = entry.question.phase, entry.question.place
    found = _questions(registry, phase)
    if place:
        found = _offering(place.anchor, found, phase)
    if not found:
        message = f"Nobody is asked anything in `{phase.text}`."
        raise phase.span.error("unknown-name", message, "Replace the phase, or add one that asks.")
    _only_one(found, verb, phase)
    _change(registry, found, phase, lambda lines: _added(lines, entry.offer, place, _is_offer))


def replace_offer(entry: model.ReplaceOffer, registry: Registry) -> None:
    verb = entry.offer.verb
    phase, place = (entry.question.phase, entry.question.place) if entry.question else (None, None)
    found = _questions(registry, phase)
    if place:
        found = _offering(place.anchor, found, phase)
    found = _offering(verb, found, phase)
    _in_one_phase(found, verb, phase, f"replace offer in PHASE to {verb.text}")
    _only_one(found, verb, phase)
    old, *others = (line for line in found[0].lines if _is_offer(line, verb))
    if others:
        raise verb.span.error(
            "misplaced",
            f"The question has several lines that offer `{verb.text}`.",
            f"Write `remove offer {verb.text}`, and then add those that you want with `offer in`.",
            *(line.span.place("One is here.") for line in (old, *others)),
        )
    _change(
        registry,
        found,
        phase,
        lambda lines: _replaced(lines, lambda line: _is_offer(line, verb), entry.offer),
    )


def remove_offer(verb: model.Name, phase: model.Name | None, registry: Registry) -> None:
    found = _offering(verb, _questions(registry, phase), phase)
    _in_one_phase(found, verb, phase, f"remove offer {verb.text} in PHASE")

    def goes(line: model.Node) -> bool:
        # In a trick, rules about `play` are about the cards, which are still played.
        rule = _declaration(line, registry) if isinstance(line, RuleLine) else None
        is_about_it = rule is not None and rule.verb.text == verb.text
        in_trick = verb.text == "play" and any(isinstance(q.node, model.Tricks) for q in found)
        return _is_offer(line, verb) or (is_about_it and not in_trick)

    _change(registry, found, phase, lambda lines: _replaced(lines, goes))


def add_rule(line: RuleLine, phase: model.Name, registry: Registry) -> None:
    found, place = _questions(registry, phase), line.place
    found = (
        _obeying(place.anchor, found, phase) if place else _choosing(line, found, phase, registry)
    )
    for question in found:
        for earlier in question.lines:
            if _is_rule(earlier, line.name):
                raise line.name.span.error(
                    "duplicate-name",
                    f"The rule `{line.name.text}` already applies in `{phase.text}`.",
                    "Start this line with `replace` to change it.",
                    earlier.span.place("It applies here."),
                )
    new = line.model_copy(update={"place": None, "phase": None})
    _change(registry, found, phase, lambda lines: _added(lines, new, place, _is_rule))


def replace_rule(line: RuleLine, phase: model.Name, registry: Registry) -> None:
    if line.place:
        remove_rule(line.name, phase, registry)
        add_rule(line, phase, registry)
        return
    found = _obeying(line.name, _questions(registry, phase), phase)
    new = line.model_copy(update={"phase": None})
    _change(
        registry,
        found,
        phase,
        lambda lines: _replaced(lines, lambda x: _is_rule(x, line.name), new),
    )


def remove_rule(name: model.Name, phase: model.Name, registry: Registry) -> None:
    found = _obeying(name, _questions(registry, phase), phase)
    _change(
        registry, found, phase, lambda lines: _replaced(lines, lambda line: _is_rule(line, name))
    )


def refuse_inner_phases(entry: model.Node) -> None:
    """A rule that is written inside a question cannot say `in` another."""
    outermost = entry.part if isinstance(entry, model.Replace) else entry
    for node in outermost.walk():
        if isinstance(node, RuleLine) and node.phase and node is not outermost:
            raise node.phase.span.error(
                "misplaced",
                "This rule applies where it stands, so it cannot name a phase.",
                f"Take off `in {node.phase.text}`, or move the line out of the phase.",
            )


def _is_offer(line: model.Node, verb: model.Name) -> bool:
    return isinstance(line, model.Offer) and line.verb.text == verb.text


def _is_rule(line: model.Node, name: model.Name) -> bool:
    return isinstance(line, RuleLine) and line.name.text == name.text


def _added(
    lines: Lines,
    new: model.Node,
    place: model.Placement | None,
    is_called: Callable[[model.Node, model.Name], bool],
) -> Lines:
    if place is None:
        return (*lines, new)
    at = next(at for at, line in enumerate(lines) if is_called(line, place.anchor))
    at += place.side == "after"
    return (*lines[:at], new, *lines[at:])


def _replaced(lines: Lines, is_old: Callable[[model.Node], bool], *new: model.Node) -> Lines:
    return tuple(each for line in lines for each in (new if is_old(line) else (line,)))


def _declaration(line: RuleLine, registry: Registry) -> model.Rule | None:
    rule = line if isinstance(line, model.Rule) else registry.find(line.key, line.span.source)
    return rule if isinstance(rule, model.Rule) else None


def _reached(registry: Registry, starts: Iterable[model.NamedPart]) -> list[model.NamedPart]:
    """Those parts, and the definitions that they call at any depth."""
    found = list(starts)
    seen = set(map(id, found))
    for part in found:
        for node in part.walk():
            if isinstance(node, model.Do):
                called = registry.find(("name", node.name.text), node.span.source)
                if isinstance(called, model.Procedure) and id(called) not in seen:
                    seen.add(id(called))
                    found.append(called)
    return found


def _phases(registry: Registry) -> list[model.Phase]:
    return [
        part
        for part in registry
        if isinstance(part, model.Phase) and registry.find(part.key) is part
    ]


def _named(registry: Registry, name: model.Name) -> model.Phase | model.Procedure:
    part = registry.find(("phase", name.text)) or registry.find(("name", name.text))
    if not isinstance(part, model.Phase | model.Procedure):
        raise _missing(
            name, "There is no phase", [each.name.text for each in _phases(registry)], None
        )
    return part


def _questions(registry: Registry, phase: model.Name | None) -> list[_Question]:
    return [
        _Question(node, holder)
        for holder in _reached(registry, [_named(registry, phase)] if phase else _phases(registry))
        for node in holder.walk()
        if isinstance(node, model.Ask | model.Tricks)
    ]


def _offering(
    verb: model.Name, among: Sequence[_Question], phase: model.Name | None
) -> list[_Question]:
    if found := [each for each in among if verb.text in each.verbs]:
        return found
    raise _missing(verb, "There is no offer", [v for each in among for v in each.verbs], phase)


def _obeying(name: model.Name, among: Sequence[_Question], phase: model.Name) -> list[_Question]:
    if found := [each for each in among if name.text in each.rules]:
        return found
    raise _missing(name, "There is no rule", [r for each in among for r in each.rules], phase)


def _choosing(
    line: RuleLine, among: Sequence[_Question], phase: model.Name, registry: Registry
) -> list[_Question]:
    """The questions that the rule can be about."""
    if (rule := _declaration(line, registry)) is None:
        shared = [part.name.text for part in registry if isinstance(part, model.Rule)]
        raise line.name.span.error(
            "unknown-name",
            f"There is no rule called `{line.name.text}` to obey.",
            did_you_mean(line.name.text, shared) or "Declare it above this line.",
        )
    if found := [each for each in among if rule.verb.text in each.choice_verbs]:
        return found
    verbs = dict.fromkeys(f"`{verb}`" for each in among for verb in each.choice_verbs)
    raise (rule.verb if rule is line else line.name).span.error(
        "unknown-name",
        f"Nothing in `{phase.text}` offers a choice of what to `{rule.verb.text}`.",
        f"A rule there can be about what to {listed(verbs)}." if verbs else "Name another phase.",
    )


def _missing(
    name: model.Name, there_is_no: str, known: Sequence[str], phase: model.Name | None
) -> RuleError:
    names = sorted(set(known))
    has = f"has: {listed(names, 'and')}" if names else "has none"
    return name.span.error(
        "unknown-name",
        f"{there_is_no} `{name.text}`" + (f" in `{phase.text}`." if phase else "."),
        did_you_mean(name.text, names) or f"{'It' if phase else 'The game'} {has}.",
    )


def _in_one_phase(
    found: Sequence[_Question], verb: model.Name, phase: model.Name | None, form: str
) -> None:
    holders = list(dict.fromkeys(each.holder.name.text for each in found))
    if phase is None and len(holders) > 1:
        raise verb.span.error(
            "misplaced",
            f"`{verb.text}` is offered in {listed((f'`{name}`' for name in holders), 'and')}.",
            f"Say which you mean, as in `{form.replace('PHASE', holders[0])}`.",
        )


def _only_one(found: Sequence[_Question], verb: model.Name, phase: model.Name | None) -> None:
    if len(found) == 1:
        return
    name = (phase or found[0].holder.name).text
    every = [each for question in found for each in set(question.verbs)]
    own = next((each for q in found for each in q.verbs if every.count(each) == 1), None)
    raise (phase or verb).span.error(
        "misplaced",
        f"This could mean any of {len(found)} questions in `{name}`.",
        f"Pick one by another of its offers, as in `offer in {name} after {own} to {verb.text}`."
        if own
        else f"Write `replace phase {name}` with the whole of it.",
        *(each.node.span.place("One is asked here.") for each in found),
    )


def _others_reaching(
    registry: Registry, holder: model.NamedPart, name: model.Name
) -> Iterator[str]:
    """The phases that would change too, without going through the part named."""
    named = _named(registry, name)
    for phase in _phases(registry):
        reached = _reached(registry, [phase])
        if any(part is holder for part in reached) and not any(part is named for part in reached):
            yield phase.name.text


def _change(
    registry: Registry,
    found: Sequence[_Question],
    phase: model.Name | None,
    edit: Callable[[Lines], Lines],
) -> None:
    holders = {id(each.holder): each.holder for each in found}.values()
    for holder in holders:
        if phase and (
            others := [f"`{name}`" for name in _others_reaching(registry, holder, phase)]
        ):
            shared = holder.name.text
            raise phase.span.error(
                "misplaced",
                f"`{phase.text}` asks this through `{shared}`, so {listed(others, 'and')} "
                "would change too.",
                f"Write `in {shared}` to change it for all, or replace the phase.",
                holder.name.span.place("It is defined here."),
            )
    chosen = {id(each.node) for each in found}

    def changed(node: model.Node) -> Lines | None:
        if id(node) not in chosen:
            return None
        assert isinstance(node, model.Ask | model.Tricks)
        inner = rewritten(node, changed)
        return (inner.model_copy(update={"lines": edit(inner.lines or ())}),)

    for holder in holders:
        registry.rewrite(holder, changed)
