"""The search bot and its hints. Each game costs a compilation, so the made-up ones are small."""

from array import array
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import adut
from adut.api.compiled import compiled_game
from adut.api.trajectory import trajectory_of
from adut.bots import Turn, halving, hint, make_bots, plans, worlds
from support import game_of, play_randomly

HEAD = """
use french
first dealer: right of seat 0
deck { ranks A K Q in spades }
"""


def choose(state, spec="search:300"):
    return make_bots(spec, 1)[0].choose(Turn(state))


def ranking(state, iterations=300):
    return halving.Search(state, seed=1).rank(iterations)


def position(name, seed, moves):
    state = adut.load(name).start(seed)
    play_randomly(state, seed, moves)
    while len(state.legal_moves()) < 2:
        play_randomly(state, seed, 1)
    return state


@pytest.mark.parametrize(
    ("name", "moves"),
    [("hearts", 70), ("goofspiel", 5), ("crazy_eights", 60), ("scarto", 20), ("odynadtsiat", 50)],
)
def test_search_cannot_tell_states_apart_that_its_seat_cannot(name, moves):
    state = position(name, 1, moves)
    ranked = ranking(state)
    assert ranking(state.resample(state.player, seed=2)) == ranked
    assert sorted(each.move for each in ranked) == trajectory_of(state).logged_machine().legal()


def test_the_move_depends_on_neither_the_engine_nor_earlier_searches():
    game = adut.load("hearts")
    asked, unasked = (game.start(4, dealer=2, engine=each) for each in ("python", "native"))
    for at in range(80):
        move = choose(asked, "search:20") if at % 4 else asked.legal_moves()[-1]
        asked.play(move)
        unasked.play(move)
    assert ranking(asked) == ranking(unasked)


def test_it_beats_random_and_repeats_itself():
    game, bots = adut.load("odynadtsiat"), make_bots("search:200,random", 2)

    def match(seed):
        state = game.start(seed)
        while state.player is not None:
            state.play(bots[state.player].choose(Turn(state)))
        return state.winners, trajectory_of(state).moves

    alone = [match(seed) for seed in (1, 2, 3)]
    assert [winners for winners, _ in alone] == [[0]] * 3
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(match, (1, 2, 3))) == alone


def test_plain_search_is_repeatable():
    state = position("hearts", 2, 3)
    assert len({choose(state.clone(), "search") for _ in range(3)}) == 1


def test_hints_give_the_values_of_poker_hands():
    def facing_a_bet(stack):
        state = adut.load("kuhn_poker").start(1, shuffles=[stack.split()])
        state.play("bet")
        return [(each.move, each.value) for each in hint(Turn(state), seconds=0.02)]

    assert facing_a_bet("JS KS QS") == [("call", 2), ("fold", -1)]
    assert facing_a_bet("KS JS QS") == [("fold", -1), ("call", -2)]
    assert facing_a_bet("KS QS JS") == [("call", pytest.approx(0, abs=0.4)), ("fold", -1)]


def test_hints_rank_every_move_even_with_no_time():
    state = position("hearts", 1, 0)
    for seconds in (0, 0.05):
        hints = hint(Turn(state), seconds)
        assert sorted(each.move for each in hints) == sorted(state.legal_moves())
        assert [each.value for each in hints] == sorted(
            (each.value for each in hints), reverse=True
        )
        assert hints[0].visits == max(each.visits for each in hints)
    with pytest.raises(adut.SetupError, match="0 seconds or more"):
        hint(Turn(state), seconds=float("nan"))


def test_a_forced_move_is_not_searched(monkeypatch):
    monkeypatch.setattr(halving, "Search", None)
    assert choose(adut.load("hearts", passing=False).start(1)) == "2C"


def test_partners_help_and_rivals_hinder_where_the_lowest_score_wins():
    game = game_of(f"""{HEAD}
        players 4
        sides 2
        score "Errors": lowest wins
        define gamble(who) {{
          ask who "?" {{
            may help: add 5 to score of seat 1
            may harm: add 9 to score of seat 0
          }}
        }}
        phase play {{
          ask seat 0 "?" {{
            may trust_partner: do gamble(seat 2)
            may trust_rival: do gamble(seat 1)
            may settle: add 1 to score of seat 1
          }}
        }}
        end once when deal is 1""")
    order = [game.moves[each.move] for each in ranking(game.start(1))]
    assert order == ["trust_partner", "settle", "trust_rival"]


def test_rivals_do_not_answer_a_sealed_choice():
    game = game_of(f"""{HEAD}
        players 2
        value coin per player: number
        phase play {{
          ask seat 0 "?" {{ may bet; may resign {{ add 4 to score of seat 1; end deal }} }}
          each player together: ask player "?" to choose a number from 0..3: set coin to number
          add 10 to score of (seat 1 if coin of seat 0 is coin of seat 1 else seat 0)
        }}
        end once when deal is 1""")
    assert choose(game.start(1), "search:2000") == "bet"


def test_a_named_win_outweighs_points_and_scoring_may_come_deals_later():
    game = game_of(f"""{HEAD}
        players 2
        value saved: number = 0, kept
        value quitter: player
        phase save when deal is 1: ask seat 0 "?" to choose a number from 0..5: set saved to number
        phase pay when deal is 3: add saved to score of seat 0
        phase finish when deal is 9 {{
          ask seat 0 "?" {{
            may grab {{ add 100 to score; set quitter to seat 1 }}
            may win: set quitter to seat 0
          }}
        }}
        end named when quitter is not none won by quitter""")
    state = game.start(1)
    assert choose(state) == "5"
    state.play("5")
    assert choose(state) == "win"


def test_a_match_is_not_ended_from_behind_for_a_point():
    game = game_of(f"""{HEAD}
        players 2
        value over: flag
        phase lead when deal is 1: add 20 to score of seat 1
        phase play when deal > 1 {{
          ask seat 0 "?" {{ may finish {{ add 1 to score; set over to true }}; may go_on }}
          deal 1 card to hand of seat 0
          if hand of seat 0 has A: add 10 to score of seat 0
        }}
        end stop when over""")
    assert choose(game.start(1)) == "go_on"


def test_with_no_world_to_search_it_still_moves(monkeypatch):
    monkeypatch.setattr(plans, "_NATIVE_GUESSES", 0)
    monkeypatch.setattr(plans, "_GUESSES", 0)
    state = position("hearts", 1, 0)
    assert choose(state) == choose(state, "random")
    assert [(each.move, each.visits) for each in hint(Turn(state))] == [
        (move, 0) for move in state.legal_moves()
    ]


@pytest.mark.parametrize("unused", ["_GUESSES", "_NATIVE_GUESSES"])
def test_worlds_vary_but_keep_voids_secret_rules_and_hidden_values(unused, monkeypatch):
    monkeypatch.setattr(plans, unused, 0)
    game = game_of("""
        use french, tricks
        players 3
        first dealer: seat 2
        deck { ranks A K Q (2 copies) }
        zone kitty: hidden
        value aces: number, hidden
        phase deal: deal 6 cards to each hand
        phase discard {
          ask seat 2 secretly "?" {
            may choose a card from hand: move card to kitty
            rule no_aces: may only choose K or Q
          }
          set aces to count of A in hand of seat 1
        }
        phase play: play 5 tricks led by seat 0 { obey follow_suit }
        end once when deal is 1""")
    mine, void, third = "AS KS QS AH KH QH", "AD KD QD AC KC QC", "AS KS QS AH KH QH"
    stack = [card for row in zip(*map(str.split, (mine, void, third)), strict=True) for card in row]
    state = game.start(1, shuffles=[stack + void.split()])
    for move in ("QH", "AS", "QD", "QS"):
        state.play(move)

    program = compiled_game(game).program
    frame, code = halving.searcher(program, None)
    plan = plans.Planner(frame, code, state, Random(1)).plan()
    cells = {(each.name, each.owner): each.cell for each in (*program.zones, *program.values)}

    def cards(world, *place):
        mask = frame.read(world, cells[place])
        return tuple(
            card.spelling for at, card in enumerate(program.layout.cards) if mask >> at & 1
        )

    hands = set()
    for seed in range(200):
        code.call("draw", plan.buffer_info()[0], seed, 0)
        world = array("q", plan[plan[worlds.Part.WORLD] :])
        hand = cards(world, "hand", 1)
        hands.add(hand)
        assert cards(world, "hand", 0) == ("KS", "QS", "AH", "KH", "QH")
        assert not any(card.endswith("S") for card in hand)
        assert cards(world, "kitty", 0)[0][0] != "A"
        assert frame.read(world, cells["aces", 0]) == sum(card[0] == "A" for card in hand)
    assert len(hands) > 100
