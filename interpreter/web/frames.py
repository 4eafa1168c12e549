"""A game cut into frames, one for each move, so that the page can show every move in turn."""

import itertools
from collections import deque

from ..api.pauses import PausePoint, last_deal_point, points_in_last_move, view_at
from ..api.record import Record
from ..api.state import State
from ..machine.sight import REFEREE
from .messages import Frame, Pause, Review
from .replays import states_of

FRAMES_KEPT = 100
FRAMES_IN_REVIEW = 50
RECENT_EVENTS = 400
PAUSES_IN_A_MOVE = 4  # rules may run through any number of deals that ask nothing


def _pause(state: State, viewer: int, point: PausePoint) -> Pause:
    view = view_at(state, viewer, point)
    return Pause(
        kind=point.kind, view=view.model_copy(update={"events": ()}), told=len(view.events)
    )


def pauses_of_move(state: State, viewer: int) -> tuple[Pause, ...]:
    points = points_in_last_move(state)[-PAUSES_IN_A_MOVE:]
    return tuple(_pause(state, viewer, point) for point in points)


def last_deal_end(state: State, viewer: int) -> tuple[Pause, ...]:
    point = last_deal_point(state)
    return (_pause(state, viewer, point),) if point else ()


def _since(whole: Frame, told: int | None) -> Frame:
    """The frame without the events already told, or with the recent ones if none were."""
    events = whole.view.events
    start = max(0, len(events) - RECENT_EVENTS) if told is None else told
    view = whole.view.model_copy(update={"events": events[start:]})
    pauses = tuple(
        each.model_copy(update={"told": each.told - start})
        for each in whole.pauses
        if each.told >= start
    )
    return whole.model_copy(update={"view": view, "pauses": pauses})


class FrameBuffer:
    """One seat's latest frames. They are made from that seat's views and nothing else."""

    def __init__(self, first: Frame) -> None:
        self._whole = first
        self._deal_end = first.pauses
        self._oldest = first.version  # that which the frames kept follow on from
        self._frames: deque[Frame] = deque(maxlen=FRAMES_KEPT)

    def add(self, whole: Frame) -> None:
        if len(self._frames) == self._frames.maxlen:
            self._oldest = self._frames[0].version
        self._frames.append(_since(whole, len(self._whole.view.events)))
        self._whole = whole
        deal_ends = tuple(each for each in whole.pauses if each.kind == "deal")
        self._deal_end = deal_ends[-1:] or self._deal_end

    def present(self) -> Frame:
        return _since(self._whole.model_copy(update={"pauses": self._deal_end}), None)

    def after(self, version: int) -> list[Frame] | None:
        """None if they do not reach back so far."""
        if not self._oldest <= version <= self._whole.version:
            return None
        return [frame for frame in self._frames if frame.version > version]


def review(record: Record, start: int) -> Review:
    """Frames with every card face up. Here a frame's version is the number of moves made."""
    frames: list[Frame] = []
    told = None
    states = itertools.islice(states_of(record), start, start + FRAMES_IN_REVIEW)
    for moves, state in enumerate(states, start):
        pauses = pauses_of_move(state, REFEREE) if frames else ()
        whole = Frame(version=moves, pauses=pauses, view=state.full_view())
        frames.append(_since(whole, told))
        told = len(whole.view.events)
    return Review(moves=len(record.moves), seed=str(record.seed), frames=frames)
