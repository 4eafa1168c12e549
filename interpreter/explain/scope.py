"""What things are called at one point of the sheet, and whom "their" means there."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, Self

from ..analyse.scope import GROUP_WORD, OWNER_TYPES, OWNER_WORDS
from ..analyse.typed import Call, Combination, Expr, Instance, Local, Stored, Symbol, Team, plain
from ..analyse.typed_play import TypedRules
from ..core.tree import Variable
from ..errors import Span
from ..machine.layout import MEMBER_OF, Layout, Type
from ..syntax import model
from .comments import comment_beside, notes
from .document import Block
from .phrase import Phrase, Run, Style, determined, is_adjective, is_state, say, spaced, styled, the
from .shapes import member_type

_ROLES = {"taken": "captured cards", "tricks": "trick count", "trump": "trump suit"}
_PRONOUNS = {"some": "given", "who": "named"}  # as names, which would not read as nouns
_STATE = {"deal": "number of the deal", "led": "suit led", "winning_card": "winning card"}


@dataclass(frozen=True)
class Scope:
    """`mentioned` is shared by all scopes of a sheet, and gathers what it has to explain.
    So is `sentences`, which gathers the words for each line of the rules.

    "Their" is only ever said of `latest`, the last person to be brought in. Anybody else is named.
    """

    rules: TypedRules
    mentioned: dict[Variable | Instance | Combination, None] = field(default_factory=dict)
    sentences: dict[Span, Phrase] = field(default_factory=dict)
    for_players: bool = False
    retold: Collection[Span] = ()  # where the comment above stands for a step, and is not a note
    phase: str = ""
    determiners: Mapping[Symbol, str] = field(default_factory=dict)
    latest: Symbol | None = None
    to_play: Symbol | None = None  # the hand that is about to play to a trick
    moment: Literal["", "in a trick", "after a trick"] = ""
    loop: Mapping[str, str] = field(default_factory=dict)  # what `end loop` and `end turn` come to

    @property
    def layout(self) -> Layout:
        return self.rules.layout

    @property
    def several_hands(self) -> bool:
        return len(self.layout.hand_kinds) > 1

    @property
    def partnerships(self) -> bool:
        return self.layout.sides < self.layout.players

    @property
    def way(self) -> str:
        return "left" if self.layout.step == 1 else "right"

    def notes(self, span: Span) -> tuple[Block, ...]:
        """The comments that go beside some words. Those of a library are meant for authors."""
        if self.for_players and span.source in self.rules.book.libraries:
            return ()
        return (comment_beside if span in self.retold else notes)(span, self.rules)

    def tags(self, part: model.Part) -> tuple[Phrase, ...]:
        """How a variant would name the part, which players are not told."""
        name = styled(f"{part.kind} {part.key[1]}".strip(), "code")
        return () if self.for_players else (say("({})", name),)

    def title(self, part: model.NamedPart) -> Phrase:
        name = styled(spaced(part.name.text)).capitalised()
        return name if self.for_players else say("{} {}", name, *self.tags(part))

    def worded(self, span: Span, text: Phrase) -> Phrase:
        """The text, which is put down as the words for the line at the span."""
        self.sentences.setdefault(span, text)
        return text

    def kind(self, type: Type) -> str:
        """One of a type. Hands and sides are just players, where each player has one."""
        type = member_type(type)
        is_player = {Type.HAND: not self.several_hands, Type.SIDE: not self.partnerships}
        return "player" if is_player.get(type) else type.name.lower().removesuffix("s")

    def about(self, symbol: Symbol, determiner: str = "the", in_passing: bool = False) -> Self:
        """With one more thing in question, which is told from the last one of its kind.

        Somebody who comes up `in_passing`, within a sentence about another, is not "they".
        """
        is_person = symbol.type in OWNER_TYPES
        if symbol.name not in (OWNER_WORDS if is_person else (symbol.type.name.lower(), "trick")):
            return self.naming(symbol)
        if symbol.name == GROUP_WORD and symbol.kind == "chosen":
            return replace(self, determiners={**self.determiners, symbol: "the"})
        kind = self.kind(symbol.type)
        rivals = [word for each, word in self.determiners.items() if self.kind(each.type) == kind]
        determiner = "that" if kind == "hand" and determiner == "the" else determiner
        if rivals[-1:] == [determiner]:
            determiner = "this" if determiner == "that" else "that"
        is_they = kind != "hand" and not (in_passing and self.latest)
        latest = (symbol if is_they else None) if is_person else self.latest
        return replace(self, determiners={**self.determiners, symbol: determiner}, latest=latest)

    def alias(self, symbol: Symbol, other: Symbol) -> Self:
        """With a second symbol for somebody who is in question already."""
        determiners = {**self.determiners, symbol: self.determiners[other]}
        return replace(self, determiners=determiners, latest=self.latest and symbol)

    def naming(self, symbol: Symbol) -> Self:
        """With something that goes by the author's name for it."""
        return replace(self, latest=None) if symbol.type in OWNER_TYPES else self

    def common_noun(self, symbol: Symbol) -> Phrase:
        if symbol.name in _PRONOUNS and self.for_players:
            kind = self.kind(symbol.type) + "s" * (symbol.type in MEMBER_OF)
            return styled(f"{_PRONOUNS[symbol.name]} {kind}", "term")
        if symbol not in self.determiners:
            name = styled(spaced(symbol.name), "term")
            return self._players_called(name) if _needs_players(symbol.type, name) else name
        if symbol.name == GROUP_WORD:
            return styled("chosen cards" if symbol.kind == "chosen" else "group")
        return styled("trick" if symbol.name == "trick" else self.kind(symbol.type))

    def local(self, symbol: Symbol) -> Phrase:
        noun = self.common_noun(symbol)
        is_bare = (symbol.kind, symbol.type) == ("let", Type.NUMBER) and not self.for_players
        if symbol.type is Type.FLAG or is_bare:
            return noun
        return determined(self.determiners.get(symbol, "the"), noun, "definite").referring(symbol)

    def state_of(self, node: Expr) -> Phrase | None:
        """`willing` for "the *willing* players", if a player can be told that they are that."""
        named: Variable | Instance | Symbol
        match node:
            case Team(variable=named) | Stored(variable=named, owner=None) | Local(symbol=named):
                pass
            case Call(instance=named, arguments=(), context=(), subject=None):
                pass
            case _:
                return None
        name = styled(spaced(named.name), "term")
        if not (self.for_players and node.type is Type.PLAYERS and is_state(name)):
            return None
        if not isinstance(named, Symbol):
            self.mentioned[named] = None
        return name

    def _players_called(self, name: Phrase) -> Phrase:
        """`*willing* players`, `players *still in*`."""
        comes_after = self.for_players and is_state(name) and " " in str(name)
        return say("players {}" if comes_after else "{} players", name, plural=True)

    def belonging(self, noun: Phrase | str, owner: Phrase) -> Phrase:
        noun, symbol = styled(noun) if isinstance(noun, str) else noun, owner.runs[-1].symbol
        if self.latest and all(run.symbol is self.latest for run in owner.runs):
            return replace(noun, runs=(Run("their ", "plain", "pronoun", symbol), *noun.runs))
        is_long = len(str(owner).split()) > 3 or any(run.role == "possessive" for run in owner.runs)
        if is_long or owner.plural or owner.looseness:
            return the(say("{} of {}", noun, owner.enclosed(), plural=noun.plural))
        # The article is now the owner's, and no longer governs the whole.
        runs = (replace(run, role="other") if run.role == "definite" else run for run in owner.runs)
        return replace(noun, runs=(*runs, Run("'s ", "plain", "possessive", symbol), *noun.runs))

    def is_built_in(self, node: Expr, name: str) -> bool:
        node = plain(node)
        return isinstance(node, Stored) and node.variable is self.rules.built_in[name]

    def name(self, named: Variable | Instance | Combination, style: Style = "term") -> Phrase:
        """What a zone, value, table or definition is called, without its owner."""
        self.mentioned[named] = None
        if isinstance(named, Combination):
            return styled(spaced(named.part.name.text if named.part else GROUP_WORD), style)
        text = spaced(named.name)
        if isinstance(named, Instance):
            type = getattr(named.body, "type", None)
            needs_noun = type is Type.CARDS
        elif named is self.rules.built_in["winner"]:
            trick = Run("trick's " if self.moment else "last trick's ", role="possessive")
            return Phrase((trick, Run("winner so far" if self.to_play else "winner")))
        elif named is self.rules.built_in.get(named.name):
            return styled(_ROLES.get(named.name) or _STATE.get(named.name, text))
        else:
            type, label = named.type, named.label.strip()
            needs_noun = type not in (Type.FLAG, Type.WORD)
            # A number's label is a caption, such as "Points multiplied by": its name reads better.
            is_free = label and label.lower().replace(" ", "_") not in _names_in_use(self.rules)
            if is_free and (type is Type.FLAG or named.kind == "zone"):
                return styled(label[0].lower() + label[1:], style)
        if type and _needs_players(type, styled(text)):
            return self._players_called(styled(text, style))
        if type and needs_noun and is_adjective(named.name):
            noun = "amount" if type is Type.NUMBER else type.name.lower()
            return say("{} {}", styled(text, style), noun, plural=styled(noun).plural)
        return styled(text, style)


@lru_cache(maxsize=4)
def _names_in_use(rules: TypedRules) -> frozenset[str]:
    """Those of parts, and the author's own local names."""
    parts = (part.key[1] for part in rules.book.all(model.NamedPart) if part.key[0] == "name")
    symbols = (each.symbol for each in rules.walk() if isinstance(each, Local))
    return frozenset(
        (*parts, *(each.name for each in symbols if each.kind in ("let", "parameter")))
    )


def _needs_players(type: Type, name: Phrase) -> bool:
    """As in "the *still in* players"."""
    return type is Type.PLAYERS and not name.plural
