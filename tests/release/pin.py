"""Store what a release does, for test_release.py to hold later code to.

    python tests/release/pin.py tests/release/VERSION

Run it once, with the Python of that release, on a folder that holds only `rules/`: files that use
the constructs which are new in it. First put what is new in the lists below. Whatever an earlier
release has pinned is left out. What it writes is never made again: a difference is a broken
promise, unless it corrects a wrong result.
"""

import inspect
import json
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

import behaviour

import adut
from adut.api.game import read_book
from adut.link.files import bundled
from adut.syntax.model import Part

LONGEST_MATCH = 160  # decisions; enough for a deal or more of each game, and quick to test
OTHER_SETTINGS = []  # such as 'durak {"players": 4}'
RECORDS = [  # the name, the game, the seed and the number of moves
    ("in-the-bidding", "spades", 1, 2),
]
TABLES = [  # the name, the request that opens it and the number of moves by people
    ("strong", {"game": "odynadtsiat", "seats": ["person", "strong"]}, 2),
]
MODULES = ["adut", *(f"adut.{name}" for name in adut._LOADED_ON_USE)]


def part_names(path):
    """As `remove` takes them. Rules come first, since they may stand inside a phase."""
    tops = read_book(path).parts.values()
    parts = [node for top in tops for node in top.walk() if isinstance(node, Part)]
    names = {f"{part.kind} {part.key[1]}".strip() for part in parts}
    return sorted(names, key=lambda name: (not name.startswith("rule "), name))


def public_names():
    for module in MODULES:
        for name in resolve_name(module).__all__:
            yield f"{module}:{name}"
            thing = resolve_name(f"{module}:{name}")
            for member in vars(thing) if inspect.isclass(thing) else ():
                if not member.startswith(("_", "model_")) and callable(getattr(thing, member)):
                    yield f"{module}:{name}.{member}"


def write_records(folder):
    folder.mkdir()
    for name, game, seed, moves in RECORDS:
        state = adut.load(game).start(seed)
        behaviour.play(state, moves)
        adut.Record.of(state).save(folder / f"{name}.json")


def write_tables(folder):
    """Gives each table's id and tokens."""

    def turns(table, tokens):
        """The token and frame of each person who is to move, once the bots have moved."""
        while True:
            frames = [behaviour.ask(client, table, each).json()["frames"][0] for each in tokens]
            if frames[0]["view"]["player"] is None:
                return
            for token, frame in zip(tokens, frames, strict=True):
                if frame["view"]["player"] == frame["view"]["seat"]:
                    yield token, frame

    def opened(request, moves):
        answer = client.post("tables", json={"host": 0, "seed": "7", **request})
        seated = answer.raise_for_status().json()
        table, tokens = seated["table"], list(seated["tokens"].values())
        for token, frame in islice(turns(table, tokens), moves):
            move = frame["view"]["choice"]["offers"][0]["move"]
            body = {"version": frame["version"], "move": move}
            behaviour.ask(client, table, token, "/moves", body).raise_for_status()
        next(turns(table, tokens), None)
        return table, tokens

    with behaviour.serving(folder) as client:
        tables = {name: opened(request, moves) for name, request, moves in TABLES}
        return {
            name: {
                "table": table,
                "seats": {token: behaviour.seated(client, table, token) for token in tokens},
            }
            for name, (table, tokens) in tables.items()
        }


def main(folder):
    def earlier(kind):
        """For each name, all that has been pinned under it."""
        pinned = defaultdict(list)
        for path in folder.parent.glob(f"*/{kind}.json"):
            for name, value in (
                json.loads(path.read_text()).items() if path.parent != folder else ()
            ):
                pinned[name] += value
        return pinned

    def store(kind, entries):
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{kind}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def store_additions(kind, entries):
        known = earlier(kind)
        added = {
            key: [x for x in some if x not in known.get(key, ())] for key, some in entries.items()
        }
        store(kind, {key: some for key, some in added.items() if some or key not in known})

    files = sorted(path.name for path in folder.glob("rules/*.game"))
    new = [name for name in [*bundled(), *OTHER_SETTINGS] if name not in earlier("matches")]
    games = {each: behaviour.load(folder, each) for each in [*new, *files]}
    store("matches", {name: behaviour.matches(game, LONGEST_MATCH) for name, game in games.items()})
    options, known = {name: adut.load(name).options for name in bundled()}, earlier("options")
    store("options", {name: some for name, some in options.items() if some.keys() - known[name]})
    store("observations", {x: behaviour.observations(games[x]) for x in new if x in bundled()})
    store_additions(
        "parts",
        {f"extends {name}": part_names(path) for name, path in bundled().items()}
        | {f"use {name}": part_names(path) for name, path in bundled("library").items()},
    )
    store_additions(
        "names",
        {
            name: [each for each in behaviour.members(name) if not each.startswith("_")]
            for name in public_names()
        },
    )
    write_records(folder / "records")
    records = sorted(folder.glob("records/*"))
    store("records", {path.name: behaviour.replayed(path, LONGEST_MATCH) for path in records})
    store("tables", write_tables(folder / "tables"))
    for leftover in ("admin.key", "summaries.cache"):
        (folder / "tables" / leftover).unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
