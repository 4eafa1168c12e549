"""English as data. A phrase knows its own grammar, so nothing has to read it back from the text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import groupby
from typing import Literal, LiteralString

from ..analyse.typed import Symbol

Style = Literal["plain", "term", "strong", "code"]
Role = Literal["other", "definite", "indefinite", "partitive", "pronoun", "possessive"]

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Guesses at the grammar of authors' names. A wrong one costs style, never meaning.
_VOWEL_SOUND = re.compile(r"[aeio]|[AEFHILMNORSXfhlmnrsx]\d*\b|[AEIO]|(8|11|18)\b")
_PLURAL = re.compile(r"[a-z]{2,}[^\Wsui_]s\b")
_ADJECTIVE = re.compile(r"[a-z]{3,}(ed|ing|able)(_(up|out|down))?")
_STATE = re.compile(r"(still|yet|not|already|in|out)( \w+)+")
_STATEMENT = re.compile(r"(the(?: \w+){1,2}?) (is|are|has) (?!not?\b)(\w.*)")
_OF_THINGS_DONE = re.compile(r"([a-z]{2,}[^\Wsui_]s) ([a-z]{2,}e[dn](?: (?:over|up|down|out))?)")
_PARTICIPLE = re.compile(r"[a-z]{2,}e[dn]\b(?<!queen)(?<!seven)(?<!token)")
_WANTS_AN_OBJECT = re.compile(r".* (of|in|for|to|from|on|at|by|against|with|that \w+)")
_REGULAR_PLURAL = re.compile(r"[a-z]+[^se]s|[a-z]+[^vh]es")

# By whether it is a change, and then by the truth.
_ADVERBS = (" not", ""), (" no longer", " now")
_TO_HAVE = ("does not have", "has"), ("no longer has", "now has")


class Looseness(IntEnum):
    """How easily the words around a phrase could be taken for a part of it."""

    TIGHT = 0  # the dealer's bid
    OPEN = 1  # it ends in an operand: the lower of A and B
    JOINED = 2  # A plus B; A, B or C
    RELATIVE = 3  # it ends in a clause: the players whose bid is 0
    CONDITIONAL = 4  # A if B, otherwise C


TIGHT, OPEN, JOINED, RELATIVE, CONDITIONAL = Looseness


@dataclass(frozen=True)
class Run:
    """Some text in one style. It is never markup. `symbol` is the local name that it refers to."""

    text: str
    style: Style = "plain"
    role: Role = field(default="other", compare=False)
    symbol: Symbol | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Phrase:
    runs: tuple[Run, ...] = ()
    looseness: Looseness = TIGHT
    plural: bool = False

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __str__(self) -> str:
        return "".join(run.text for run in self.runs)

    def printable(self) -> Iterator[tuple[Style, str]]:
        """The text in each style in turn, on one line and without control characters."""
        for style, runs in groupby(self.runs, lambda run: run.style):
            text = re.sub(r"[ \t\n]+", " ", "".join(run.text for run in runs))
            yield style, _UNPRINTABLE.sub("\ufffd", text)

    def loosened(self, looseness: Looseness) -> "Phrase":
        return replace(self, looseness=max(looseness, self.looseness))

    def enclosed(self, limit: Looseness = OPEN) -> "Phrase":
        """In brackets, if it is as loose as the limit."""
        return say("({})", self, plural=self.plural) if self.looseness >= limit else self

    def followed(self, rest: "Phrase", looseness: Looseness) -> "Phrase":
        return Phrase((*self.runs, *rest.runs), looseness, self.plural)

    def without(self, article: Role) -> "Phrase | None":
        """None unless it starts with an article of this kind that governs all of it."""
        is_list = self.looseness in (JOINED, CONDITIONAL)
        starts = self.runs[0].role == article and not is_list
        return replace(self, runs=self.runs[1:]) if starts else None

    def referring(self, symbol: Symbol | None) -> "Phrase":
        return replace(self, runs=tuple(replace(run, symbol=symbol) for run in self.runs))

    def said_of(self, symbol: Symbol) -> "tuple[Phrase, bool] | None":
        """The rest of a simple clause that opens with its only mention of the symbol, and whether
        that mention is possessive: `bid is 0` and True, for `their bid is 0`."""
        places = [at for at, run in enumerate(self.runs) if run.symbol is symbol]
        if self.looseness or not places or places[-1] != len(places) - 1:
            return None
        possessive = self.runs[places[-1]].role in ("pronoun", "possessive")
        return Phrase(self.runs[len(places) :]), possessive

    def stressing(self, words: re.Pattern[str]) -> "Phrase":
        """With the first match in bold."""
        for at, run in enumerate(self.runs):
            if found := words.search(run.text):
                before, after = run.text[: found.start()], run.text[found.end() :]
                pieces = Run(before, run.style), Run(found[0], "strong"), Run(after, run.style)
                runs = (*self.runs[:at], *pieces, *self.runs[at + 1 :])
                return replace(self, runs=tuple(each for each in runs if each.text))
        return self

    def capitalised(self) -> "Phrase":
        first, *rest = self.runs or [Run("")]
        if first.text == "(":
            return replace(self, runs=(first, *Phrase(tuple(rest)).capitalised().runs))
        text = first.text if first.style == "code" else first.text[:1].upper() + first.text[1:]
        return replace(self, runs=(replace(first, text=text), *rest))


Words = Phrase | str | int


def say(template: LiteralString, *holes: Words, plural: bool = False) -> Phrase:
    """The template with each `{}` filled in."""
    runs: list[Run] = []
    for piece, hole in zip(template.split("{}"), (*holes, ""), strict=True):
        runs += Run(piece), *(hole.runs if isinstance(hole, Phrase) else [Run(str(hole))])
    return Phrase(tuple(run for run in runs if run.text), plural=plural)


def styled(text: str, style: Style = "plain") -> Phrase:
    """A name or label of the author's."""
    return Phrase((Run(text, style),), plural=is_plural(text))


def spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name


def prose_pattern(name: str) -> re.Pattern[str]:
    """Finds a name in prose, in the singular or the plural."""
    return re.compile(rf"\b{re.escape(spaced(name).removesuffix('s'))}s?\b", re.IGNORECASE)


def joined(items: Iterable[Words], conjunction: str) -> Phrase:
    """`a, b or c`."""
    *others, last = [each if isinstance(each, Phrase) else say("{}", each) for each in items]
    if not others:
        return last
    template = f"{', '.join(['{}'] * len(others))} {conjunction} {{}}"
    return say(template, *others, last, plural=conjunction == "and").loosened(JOINED)


def determined(determiner: str, noun: Phrase, role: Role = "indefinite") -> Phrase:
    return replace(noun, runs=(Run(f"{determiner} ", role=role), *noun.runs))


def the(noun: Phrase | str) -> Phrase:
    return determined("the", styled(noun) if isinstance(noun, str) else noun, "definite")


def a(noun: Phrase | str) -> Phrase:
    noun = styled(noun) if isinstance(noun, str) else noun
    article = "an" if _VOWEL_SOUND.match(str(noun)) else "a"
    return determined("some" if noun.plural else article, noun)


def is_plural(name: str) -> bool:
    """As in `bags`, `set errors` and `cards to pass`, but not `number of bags`."""
    return bool(_PLURAL.search(re.split(r" (?:of|in|for) ", spaced(name))[0]))


def is_adjective(name: str) -> bool:
    """Whether it needs a noun after it, as `passed` and `sitting_out` do."""
    return bool(_ADJECTIVE.fullmatch(name))


def is_state(name: Phrase) -> bool:
    """Whether a player can be said to be it: `willing`, `still in`, `yet to pass`."""
    return is_adjective(str(name).replace(" ", "_")) or bool(_STATE.fullmatch(str(name)))


def stated(name: Phrase, truth: bool, is_change: bool) -> Phrase | None:
    """A name that makes a statement, in the form needed: `the defender has not given up`."""
    if found := _OF_THINGS_DONE.fullmatch(str(name)):
        subject, verb, rest = found[1], "are", found[2]
    elif found := _STATEMENT.fullmatch(str(name)):
        subject, verb, rest = found.groups()
    else:
        return None
    if verb == "has" and not _PARTICIPLE.match(rest):
        verb = _TO_HAVE[is_change][truth]
    elif verb == "has" and is_change and not truth:
        return None
    else:
        verb += _ADVERBS[is_change][truth]
    return say("{} {} {}", subject, verb, styled(rest, "term"))


def applied(name: Phrase, link: str, arguments: Phrase) -> Phrase:
    """The link and the arguments, to follow a name. `cards that beat` needs no link."""
    return say(" {}{}", "" if _WANTS_AN_OBJECT.fullmatch(str(name)) else f"{link} ", arguments)


def card_of(suit: str) -> Phrase:
    return a(say("{}", suit[:-1]) if _REGULAR_PLURAL.fullmatch(suit) else say("card of {}", suit))
