"""What a seat remembers, worked out from its stream of events, to hold native `Sight` to."""

import copy
import random
from array import array
from collections import Counter
from functools import reduce

from adut.api.whole_moves import open_picks
from adut.machine import rng
from adut.machine.events import Chose, Lacked, Moved, Shown
from adut.machine.faces import faces_of
from adut.machine.instructions import NONE, members
from adut.machine.layout import blank
from adut.machine.machine import Machine
from adut.machine.sight import ONLOOKER, Changed, Stream, Told, Unsealed, can_see
from adut.native.code import Module
from adut.native.compiled import remembering
from adut.native.follower import Follower
from adut.native.sight import Sight
from adut.native.values import POINTER, WIDE, WORD


class Memory:
    """Cards are counted by face. A pile lists those on top whose order is known, the top last."""

    def __init__(self, program, viewer):
        self.program, self.viewer, self.faces = program, viewer, faces_of(program)
        self.stream, self.before = Stream(program, viewer), None
        self.table = {"values": [each.initial for each in program.values]}

    def catch_up(self, log):
        for event in self.stream.read(log):
            if isinstance(event, Unsealed):
                self.table = self.before
                for each in event.events:
                    self.take_in(each, **self.table)
                self.before = None
            else:
                self.take_in(event, **self.table)

    def counted(self, cards):
        return Counter(self.faces.of[card] for card in members(cards))

    def take_in(
        self, event, values, known=(), counts=(), lacks=(), heard=(), piles=(), opened=(), trick=()
    ):
        program = self.program
        match event:
            case Told("seal"):
                self.before = self.before or copy.deepcopy(self.table)
            case Told("deal"):
                self.begin_deal(values)
            case Told("turned over", _, (zone,)):
                piles[zone] = []
            case Changed(at, value):
                values[at] = value
            case Chose(seat, hand, move) if move != NONE and program.moves[move].card is None:
                heard[seat if hand == NONE else hand].append(move)
            case Lacked(cards, zone):
                lacks[zone] |= cards
            case Shown(cards, zone, opens):
                known[zone] = self.counted(cards) | (Counter() if opens else known[zone])
                opened[zone] |= opens
            case Moved(cards, count, source, target, how):
                counts[source] -= count
                counts[target] += count
                seen, had = self.counted(cards), known[source]
                known[source] = had - seen if cards else Counter()
                face = next(iter(seen)) if cards and count == 1 else NONE
                is_top = face != NONE and piles[source][-1:] == [face] and not known[source][face]
                piles[source] = piles[source][:-1] if is_top or how == "top" else []
                if program.zones[target].ordered and (how != "under" or counts[target] == 1):
                    piles[target] = [*piles[target], face][-8:]
                if program.zones[target].role == "trick":
                    if counts[target] == 1:
                        trick.clear()
                        trick["opener"] = face
                    trick[source] = face
                together = source == target or not counts[source]
                known[target] += seen if cards else had if together else Counter()
                copies = sum(self.faces.copies[face] for face in seen)
                lacks[target] &= ~copies if cards else lacks[source]

    def begin_deal(self, values):
        program, zones, deck = self.program, self.program.zones, len(self.program.layout.cards)
        self.table = {
            "values": [
                v if each.kept else each.initial
                for each, v in zip(program.values, values, strict=True)
            ],
            "known": [Counter() for _ in zones],
            "counts": [deck * (at == program.stock) for at in range(len(zones))],
            "lacks": [0] * len(zones),
            "heard": [[NONE, NONE] for _ in range(program.layout.hands)],
            "piles": [[] for _ in zones],
            "trick": {},
            "opened": [can_see(zone, self.viewer) for zone in zones],
        }
        if self.table["opened"][program.stock]:
            self.table["known"][program.stock] = self.counted((1 << deck) - 1)

    def cards(self, zone):
        counted = self.table["known"][zone].items()
        return sum((1 << count) - 1 << face & self.faces.copies[face] for face, count in counted)

    def in_trick(self):
        """Its first card, and each hand's."""
        zones = zip(self.program.zones, self.table["counts"], strict=True)
        is_begun = any(zone.role == "trick" and count for zone, count in zones)
        keys = "opener", *range(self.program.layout.hands)
        return [self.table["trick"].get(key, NONE) if is_begun else NONE for key in keys]

    def facts(self):
        table, program = self.table, self.program
        values = zip(program.values, table["values"], strict=True)
        shown = [v if can_see(each, self.viewer) else blank(each.type) for each, v in values]
        return {
            "sees": table["opened"],
            "cards": [self.cards(zone) for zone in range(len(program.zones))],
            "count": table["counts"],
            "top": [[NONE, *pile][-1] for pile in table["piles"]],
            "last": [moves[-1] for moves in table["heard"]],
            "second last": [moves[-2] for moves in table["heard"]],
            "value": shown,
            "value, by a constant": shown,
        }


def sight_reader(program):
    """A function from a state's words and a seat to all that `Sight` says."""
    frame, module = remembering(program).frame, Module()
    f = module.function("read", POINTER, WORD, POINTER)
    sight, out = Sight(f, frame, *f.arguments[:2]), f.arguments[2].of(WIDE)
    zones, hands, values = len(program.zones), program.layout.hands, len(program.values)
    readers = {
        **{
            name: (getattr(sight, name), zones)
            for name in ("sees", "cards", "count", "top", "lacks")
        },
        "last": (sight.heard, hands),
        "second last": (lambda hand: sight.heard(hand, 1), hands),
        "value": (sight.value, values),
        "played": (sight.played, hands),
        "opener": (lambda _: sight.opener(), 1),
        "picked": (lambda _: sight.picked(), 1),
        "hand": (lambda _: sight.hand(), 1),
    }
    for read, size in readers.values():
        with f.count(size) as at:
            out[at] = read(at)
        out = out.at(size)
    for at in range(values):
        out[at] = sight.value(at)
    f.give()
    sizes = {name: size for name, (_, size) in readers.items()} | {"value, by a constant": values}
    routine = module.compile(optimised=False)["read"]
    mask = 2**frame.sets.width - 1

    def read(words, seat):
        result = array("q", [0]) * 2 * sum(sizes.values())
        routine.call(words.buffer_info()[0], seat, result.buffer_info()[0])
        numbers = (
            low & rng.MASK | high << 64 for low, high in zip(result[::2], result[1::2], strict=True)
        )
        return {name: [next(numbers) & mask for _ in range(size)] for name, size in sizes.items()}

    return read


def sight_agrees(program, seeds, most):
    """`Sight` says what the streams do, and outside a block it is true. Counts the decisions."""
    read, code, faces = sight_reader(program), remembering(program), faces_of(program)
    mask, decisions = 2**code.frame.sets.width - 1, 0
    for seed in seeds:
        machine, chooser, moves = Machine(program, seed, logged=True), random.Random(seed), []
        follower, onlooker = Follower(code, seed, None), Memory(program, ONLOOKER)
        seats = [Memory(program, seat) for seat in range(program.layout.players)]
        while machine.player is not None and len(moves) < most and machine.log is not None:
            follower.catch_up(moves)
            onlooker.catch_up(machine.log)
            picks = (1 << program.moves[pick].card for pick in open_picks(machine))
            picked = reduce(faces.with_another, picks, 0)
            for memory in seats:
                memory.catch_up(machine.log)
                said = read(follower.words, memory.viewer)
                for name, expected in memory.facts().items():
                    assert said[name] == [each & mask for each in expected], (name, seed, moves)
                assert said["picked"] == [picked * (memory.viewer == machine.player)]
                assert said["hand"] == [machine.cells[machine.decision.hand] & mask]
                if not memory.before:
                    assert said["opener"] + said["played"] == [
                        x & mask for x in onlooker.in_trick()
                    ]
                for zone, public in enumerate(onlooker.table["lacks"]):
                    lacks, held = said["lacks"][zone], machine.cells[zone]
                    assert not lacks & ~public
                    if not memory.before:
                        assert (lacks, lacks & held) == (public, 0)
                        assert not said["cards"][zone] & ~faces.first(held)
            moves.append(chooser.choice(machine.legal()))
            machine.play(moves[-1])
        decisions += len(moves)
    return decisions
