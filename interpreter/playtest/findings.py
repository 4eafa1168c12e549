"""What a playtest finds. These models are also what `--json` prints."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ..link.options import OptionValue
from ..machine.layout import Per
from .measures import At, KeyPart


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Estimate(_Result):
    """A mean or a share, with its 95% interval unless there are too few games for one."""

    value: float
    low: float | None
    high: float | None


class Distribution(_Result):
    """`counts` holds each value that came up and how often, ascending."""

    mean: Estimate
    least: int
    median: int
    most: int
    counts: list[tuple[int, int]]


class Standing(_Result):
    """How a seat, a role or a bot did: the shares of games that it won and drew, and its score."""

    name: str
    wins: Estimate
    draws: Estimate
    score: Estimate


class Occurrence(_Result):
    """Something named in the rules. `games` is the share of games in which it came up."""

    kind: Literal["phase", "rule", "move", "row", "announcement", "end"]
    name: str
    file: str
    line: int
    count: int
    per_game: Estimate
    games: Estimate
    first_seed: int | None


class Group(_Result):
    """`key` has a value for each expression grouped by. `count` is how often it was taken."""

    key: list[KeyPart]
    count: int
    mean: Estimate


class Measured(_Result):
    """What a `Measure` found. `count` and `mean` are of all its groups together."""

    title: str
    expression: str
    per: Per
    by: list[str]
    when: list[str]
    at: At
    is_share: bool
    count: int
    mean: Estimate | None  # None if it was never taken
    groups: list[Group]


class Answer(_Result):
    name: str
    count: int
    share: float


class Question(_Result):
    """A question of the rules, how often it was asked, and how it was answered."""

    prompt: str
    file: str
    line: int
    count: int
    answers: list[Answer]


class Pair(_Result):
    """The share of wins and the score of bot `a`, less those of `b`, in the games between them."""

    a: str
    b: str
    games: int
    wins: Estimate
    score: Estimate


class Simulation(_Result):
    """`bots`, `wins` and `mean_scores` are by seat. `by_seat` and `scores` are by side.

    `lost` counts the games that all the players lost.
    """

    title: str
    options: dict[str, OptionValue]
    games: int
    seed: int
    bots: list[str]
    rotated: bool
    wins: list[int]
    draws: int
    unfinished: int
    mean_scores: list[float]
    score_label: str
    lowest_wins: bool
    drawn_share: Estimate
    unfinished_share: Estimate
    first_drawn_seed: int | None
    first_unfinished_seed: int | None
    by_seat: list[Standing]
    by_role: list[Standing]
    by_bot: list[Standing]  # empty unless the bots differ
    scores: list[Distribution]
    margin: Distribution  # between the best score and the next
    deals: Distribution
    decisions: Distribution
    choices: Distribution  # the legal moves of a decision
    lead_changes: Distribution
    occurrences: list[Occurrence]
    lost: int = 0
    lost_share: Estimate | None = None  # None unless an ending says `lost by`
    first_lost_seed: int | None = None
    score_only: bool = False  # there is one side, and no ending says who wins or loses
    duplicate: bool = False
    pairs: list[Pair] = []  # their intervals hold together at 95%
    measures: list[Measured] = []
    questions: list[Question] = []


Verdict = Literal[
    "higher", "lower", "within noise", "same", "too few games", "only in A", "only in B"
]


class Difference(_Result):
    """`change` is B less A. `is_share` tells a share of the games from a mean."""

    group: str
    name: str
    is_share: bool
    a: float | None
    b: float | None
    change: Estimate | None
    verdict: Verdict


class Comparison(_Result):
    """The intervals of all the differences hold together at 95%."""

    games: int
    seed: int
    a: Simulation
    b: Simulation
    differences: list[Difference]


class Sweep(_Result):
    """A simulation for each of the `values` of an option, all on the same seeds."""

    option: str
    values: list[OptionValue]
    games: int
    seed: int
    simulations: list[Simulation]


class FoundDeal(_Result):
    """`bots` is by seat."""

    seed: int
    deal: int
    bots: list[str]


class Search(_Result):
    """`games` were looked through, and `found` has the first such deal of each that had one."""

    title: str
    options: dict[str, OptionValue]
    condition: str
    games: int
    seed: int
    found: list[FoundDeal]
