"""A name that hides another, where the author may not know of the other."""

from collections.abc import Iterator

from ...analyse import typed
from ...analyse import typed_play as play
from ...analyse.names import is_built_in
from ...analyse.typed import Node
from ...errors import Span, counted
from ...syntax import model
from .ambiguity import Ambiguity, Reading
from .edits import Edit, before, through
from .file import Site, TypedFile

_MOST_PLACES = 5
_WITHOUT_VALUES = model.Spoken | model.Placement | model.Remove | model.Reorder | model.Leave


def reaches_other_files(file: TypedFile) -> Iterator[Ambiguity]:
    """A variant's `leading` hides the library's, in the rules of its base as well."""
    book = file.rules.book
    uses: dict[Span, dict[Span, None]] = {}
    for node in (site.node for site in file.sites):
        if declaration := _declaration(file, node):
            uses.setdefault(declaration, {})[node.span] = None
    for part in file.written.entries:
        if not isinstance(part, model.NamedPart):
            continue
        name = part.name.text
        foreign = [each for each in uses.get(part.span, ()) if each.source != file.source]
        hidden = next(
            (each[part.key] for each in book.libraries.values() if part.key in each), None
        )
        if not foreign or not (hidden or is_built_in(file.rules, name)):
            continue
        fresh = file.fresh_name(f"my_{name}")
        renamed = tuple(Edit(each, fresh) for each in _occurrences(file, part))
        also = " and the library's own" if hidden and hidden.span in uses else ""
        readings = (
            Reading(
                f"a change to those rules{also}",
                (before(part.span, "replace "),) if hidden else (),
                "`replace` each of them",
            ),
            Reading("a name of this file alone", renamed),
        )
        places = counted(len(foreign), "place")
        whose = f"the one of {hidden.span.source.name}" if hidden else "the built-in one"
        message = f"This `{name}` is used instead of {whose} at {places} in other files too."
        related = tuple(each.place("It changes this.") for each in foreign[:_MOST_PLACES])
        yield Ambiguity(
            "reaches-base", through(part.span, part.name.span), message, readings, related
        )


def _declaration(file: TypedFile, node: Node) -> Span | None:
    match node:
        case typed.Call() | play.Do():
            return node.instance.part.span
        case typed.Stored() if node.parameter is None and node.variable.role == "other":
            return node.variable.span
        case play.Obligation(line=model.Obey()):
            return node.rule.span
        case typed.Option() if part := file.rules.book.find(("name", node.name)):
            return part.span
    return None


def _occurrences(file: TypedFile, part: model.NamedPart) -> list[Span]:
    """Where this file says the part's name, and not a phase's or a move's that is spelled alike."""
    nodes = list(file.written.walk())
    names: list[model.Node | None]
    if isinstance(part, model.Rule):
        names = [each.name for each in nodes if isinstance(each, model.Rule | model.Obey)]
        names += (each.rule for each in nodes if isinstance(each, model.Refuse))
    else:
        others = {id(word) for each in nodes for word in _names_of_other_kinds(each)}
        names = [each for each in nodes if id(each) not in others]
    return [x.span for x in names if isinstance(x, model.Name) and x.text == part.name.text]


def _names_of_other_kinds(node: model.Node) -> Iterator[object]:
    if isinstance(node, model.NamedPart) and node.key[0] != "name":
        yield node.name
    if isinstance(node, _WITHOUT_VALUES):
        yield from node.walk()
    yield from (getattr(node, field, None) for field in ("verb", "phase", "rule"))


def let_hides_value(file: TypedFile, site: Site) -> Iterator[Ambiguity]:
    """`let bid = 3` leaves the value `bid` as it was, and so does a later `set bid`."""
    node, rules = site.node, file.rules
    if not isinstance(node, play.Let):
        return
    symbol = node.symbol
    part = rules.book.find(("name", symbol.name))
    variable = rules.declared.get(id(part)) if part else rules.built_in.get(symbol.name)
    if not variable or variable.kind == "zone" or not variable.settable:
        return
    if variable.type is not symbol.type or (variable.per != "table" and site.owner is None):
        return
    reads = file.reads.get(symbol, [])
    if reads and not any(map(_is_changed, reads)):
        return  # it is only a shorter name for something
    fresh = file.fresh_name(f"my_{symbol.name}")
    renamed = {
        each: Edit(each, fresh) for each in (symbol.span, *(read.node.span for read in reads))
    }
    head = through(node.span, before(file.outer(node.value), "").span)
    readings = (
        Reading("a new name", tuple(renamed.values())),
        Reading("a change to the value", (Edit(head, f"set {symbol.name} to "),)),
    )
    message = f"This `let` hides the value `{symbol.name}`, which stays as it was."
    yield Ambiguity("hidden-value", node.span, message, readings)


def _is_changed(site: Site) -> bool:
    above = site.parent.node if site.parent else None
    return isinstance(above, play.Set | play.Add) and above.target is site.node
