"""What users can see of Adut, as JSON. `pin.py` stores it for a release, and the tests compare.

Only the documented interface is used, so that this runs on every release alike.
"""

import inspect
import json
import re
import signal
import subprocess
import sys
import zlib
from collections import defaultdict
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Unpack, get_args, get_origin

import httpx
from pydantic import BaseModel

import adut
from adut.pettingzoo import env

OBSERVED_MOVES = 60


def digest(value):
    return f"{zlib.crc32(json.dumps(value, sort_keys=True).encode()):08x}"


def load(folder, setting):
    """A setting is a bundled name or a file in `folder/rules`, and options as JSON."""
    name, _, options = setting.partition(" ")
    game = folder / "rules" / name if name.endswith(".game") else name
    return adut.load(game, **json.loads(options or "{}"))


def choose(legal, seed, number):
    """A move that looks random, and depends on no library's generator."""
    return legal[zlib.crc32(f"{seed} {number}".encode()) % len(legal)]


def play(state, most):
    """Play on, and give the seat, legal moves, move and resulting scores of each decision."""
    decisions = []
    while state.player is not None and len(decisions) < most:
        player, legal = state.player, state.legal_moves()
        move = choose(legal, state.seed, len(decisions))
        state.play(move)
        decisions.append((player, legal, move, state.scores))
    return decisions


def match(state, most):
    decisions = play(state, most)
    return {
        "decisions": len(decisions),
        "first moves": ", ".join(move for _, _, move, _ in decisions[:6]),
        "digest": digest(decisions),
        "scores": state.scores,
        "winners": state.winners,
    }


def matches(game, most):
    return {
        "sides": game.sides,
        "moves": digest(game.moves),
        "cards": digest(list(game.cards)),
        "matches": [match(game.start(seed, engine="python"), most) for seed in (1, 2**63 + 5)],
    }


def observations(game):
    """Each block of the mover's vector, in order: its name, its shape and a running checksum."""
    table, sums = env(game), defaultdict(int)
    table.reset(seed=1)
    state = table.unwrapped.match
    for number in range(OBSERVED_MOVES):
        if state.player is None:
            break
        blocks = table.unwrapped.blocks(table.observe(table.agent_selection)["observation"])
        for name, block in blocks.items():
            key = f"{name} {'x'.join(map(str, block.shape))}"
            sums[key] = zlib.crc32(block.astype("<f4").tobytes(), sums[key])
        table.step(game.moves.index(choose(state.legal_moves(), 1, number)))
    return [f"{key} {total:08x}" for key, total in sums.items()]


def position(view):
    """The facts of a view's JSON, without the sentences that a later release may reword."""
    offers = view["choice"]["offers"] if view["choice"] else []
    return {
        **{name: view[name] for name in ("seat", "deal", "player", "scores", "sheet", "winners")},
        "offers": [offer["move"] for offer in offers],
        "zones": digest([(zone["name"], zone["count"], zone["cards"]) for zone in view["zones"]]),
    }


def replayed(path, most):
    """Where a record stands, and how the match goes on from there."""
    record = adut.Record.load(path)
    state = record.replay()
    return {
        "players": list(record.players),
        "position": position(state.full_view().model_dump(mode="json")),
        "rest": match(state, most),
    }


@contextmanager
def serving(saves):
    """A client of `adut serve`."""
    command = [sys.executable, "-u", "-m", "adut", "serve", "--port", "0", "--saves", saves]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            address = next(filter(None, found))[0]
            with httpx.Client(base_url=f"{address}/api", trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.send_signal(signal.SIGINT)


def ask(client, table, token, path="", body=None, **params):
    return client.request(
        "POST" if body else "GET",
        f"tables/{table}{path}",
        headers={"authorization": f"Bearer {token}"},
        json=body,
        params=params,
    )


def seated(client, table, token):
    """What a seat is told of its table."""
    update = ask(client, table, token).raise_for_status().json()
    setup, (frame,) = update["setup"], update["frames"]
    record = ask(client, table, token, "/record")
    review = ask(client, table, token, "/review")
    return {
        "setup": {name: setup[name] for name in ("game", "seat", "host", "seats", "options")},
        "version": frame["version"],
        "position": position(frame["view"]),
        "record": digest(record.json()["moves"]) if record.is_success else record.status_code,
        "review": review.json()["seed"] if review.is_success else review.status_code,
    }


def members(name):
    """The arguments of a function, or the fields, properties and methods of a class."""
    thing = resolve_name(name)
    if not inspect.isclass(thing):
        parameters = inspect.signature(thing).parameters.values()
        return [*(_argument(*each) for each in enumerate(parameters)), *_unpacked(parameters)]
    if issubclass(thing, BaseModel):
        return [*thing.model_fields, *sorted(set(dir(thing)) - set(dir(BaseModel)))]
    return sorted({*dir(thing), *inspect.get_annotations(thing)})


def _unpacked(parameters):
    """The optional keywords that `**options: Unpack[SomeTypedDict]` takes."""
    for each in parameters:
        if get_origin(each.annotation) is Unpack:
            yield from (f"{key}=" for key in sorted(get_args(each.annotation)[0].__optional_keys__))


def _argument(place, parameter):
    """How a caller can give it. One with a default ends in `=`."""
    optional = "=" if parameter.default is not parameter.empty else ""
    match parameter.kind:
        case parameter.POSITIONAL_ONLY:
            return f"{place}{optional}"
        case parameter.POSITIONAL_OR_KEYWORD:
            return f"{place}:{parameter.name}{optional}"
        case parameter.KEYWORD_ONLY:
            return f"{parameter.name}{optional}"
    return parameter.kind.description
