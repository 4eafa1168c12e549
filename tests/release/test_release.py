"""Hold today's code to what each release did. A release's folder was written by `pin.py`,
and holds only what that release added.
"""

import json
import shutil
from pathlib import Path

import pytest

import adut
from release import behaviour

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/matches.json"))


def pinned(kind):
    cases = [
        pytest.param(folder, name, expected, id=f"{folder.name} {name}")
        for folder in RELEASES
        for name, expected in json.loads((folder / f"{kind}.json").read_text()).items()
    ]
    assert cases
    return pytest.mark.parametrize(("folder", "name", "expected"), cases)


@pinned("matches")
def test_rules_and_a_seed_give_the_same_match(folder, name, expected):
    most = max(match["decisions"] for match in expected["matches"])
    assert behaviour.matches(behaviour.load(folder, name), most) == expected


@pinned("options")
def test_a_bundled_game_keeps_its_options_and_their_defaults(folder, name, expected):
    assert adut.load(name).options.items() >= expected.items()


@pinned("observations")
def test_an_agent_observes_the_same_vector(folder, name, expected):
    assert behaviour.observations(adut.load(name)) == expected


@pinned("parts")
def test_a_variant_can_name_every_part(folder, name, expected, tmp_path):
    """Removing a part is an error only if there is no such part, as in the last line."""
    lines = [name, *(f"remove {part}" for part in [*expected, "phase never_declared"])]
    variant = tmp_path / "variant.game"
    variant.write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(adut.RuleError) as raised:
        adut.load(variant)
    assert [lines[each.line - 1] for each in raised.value.diagnostics] == lines[-1:]


@pinned("names")
def test_a_public_name_keeps_its_members_and_arguments(folder, name, expected):
    present = behaviour.members(name)
    assert [each for each in expected if each not in present and f"{each}=" not in present] == []


@pinned("records")
def test_a_record_opens_and_plays_on(folder, name, expected):
    most = expected["rest"]["decisions"]
    assert behaviour.replayed(folder / "records" / name, most) == expected


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    saves = tmp_path_factory.mktemp("saves")
    for folder in RELEASES:
        shutil.copytree(folder / "tables", saves, dirs_exist_ok=True)
    with behaviour.serving(saves) as client:
        yield client


@pinned("tables")
def test_a_saved_table_opens_for_each_seat_and_plays_on(folder, name, expected, client):
    table, seats = expected["table"], expected["seats"]
    assert {token: behaviour.seated(client, table, token) for token in seats} == seats
    assert behaviour.ask(client, table, "a-stranger").status_code == 403
    for token, seat in seats.items():
        for move in seat["position"]["offers"][:1]:
            body = {"version": seat["version"], "move": move}
            assert behaviour.ask(client, table, token, "/moves", body).status_code == 204
            assert behaviour.seated(client, table, token)["version"] > seat["version"]


def test_the_documented_attributes_of_instances_are_there():
    """Those that `names.json` cannot list, since no public class declares them."""
    state = adut.load("hearts", passing=False).start(seed=1)
    behaviour.play(state, 5)
    view, turn = state.view(state.player), adut.bots.Turn(state)
    with pytest.raises(adut.IllegalMove) as illegal:
        state.play("no such move")
    with pytest.raises(adut.RuleError) as unloadable:
        adut.load("no such game")
    bower = adut.load("euchre").start(seed=1).full_view().standings[0]
    place = next(zone.place for zone in adut.load("golf").start(seed=1).view(0).zones if zone.place)
    for instance, names in [
        (turn, "game seat legal_moves view seed"),
        (illegal.value, "rule place"),
        (unloadable.value, "diagnostics"),
        (state.game.cards["AS"], "shown rank suit symbol colour"),
        (view.choice, "owner prompt offers picked forbidden"),
        (view.choice.offers[0], "move shown card worth pick"),
        (view.choice.forbidden[0], "move shown card rule text"),
        (bower, "card suit"),
        (place, "layout label number columns face_down"),
        (view.choice.owner, "kind seats label hand"),
        (view.zones[0], "name label role owner count visible cards ordered place"),
        (view.values[0], "name label role owner value text"),
        (view.last_trick, "plays winner"),
        (view.last_trick.plays[0], "owner card"),
        (view.events[0], "kind deal text owner name move cards count value"),
    ]:
        assert [name for name in names.split() if not hasattr(instance, name)] == []
