"""Random play with an observation and a mask at every decision, beside other libraries.

    python tests/benchmarks/learning.py [SECONDS for each timing]

Hearts is raced against OpenSpiel's Python loop with `make_observation`. With `pgx` for SECONDS, it
times Leduc poker in Pgx alone, which needs no Adut: run that in an environment that has Pgx.
"""

import random
import sys
import time

import numpy as np

TABLES = 1024


def random_actions(dice, masks):
    """One legal action in each row, all equally likely."""
    legal, rows = np.flatnonzero(masks), np.arange(0, masks.size + 1, masks.shape[1])
    firsts = legal.searchsorted(rows)
    picks = firsts[:-1] + (dice.random(len(masks)) * np.diff(firsts)).astype(int)
    return legal[picks] - rows[:-1]


def hearts(seconds):
    import pyspiel
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation
    from speed import race

    import adut

    game = adut.load("hearts", deals=1, passing=False)
    peer, pick = pyspiel.load_game("hearts(pass_cards=false)"), random.Random(1).choice
    observer = make_observation(peer, INFO_STATE_OBS_TYPE)  # the only kind that its Hearts has

    def theirs(deals):
        for _ in range(deals):
            state = peer.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    observer.set_from(state, state.current_player())
                state.apply_action(pick(state.legal_actions()))

    tables, dice = adut.vector.VectorEnv(game, TABLES, seed=1), np.random.default_rng(1)

    def vector(deals):
        for _ in range(-(-52 * deals // TABLES)):
            tables.step(random_actions(dice, tables.masks))

    table = adut.pettingzoo.env(game)

    def pettingzoo(deals):
        for seed in range(deals):
            table.reset(seed=seed)
            for _ in table.agent_iter():
                seen, _, terminated, truncated, _ = table.last()
                is_over = terminated or truncated
                table.step(None if is_over else pick(seen["action_mask"].nonzero()[0]))

    print(f"Hearts: {tables.observations.shape[1]} numbers here, {observer.tensor.size} there")
    print(f"{'deals a second':48}{'Adut':>12}{'OpenSpiel':>12}{'ratio':>8}")
    race("VectorEnv", vector, theirs, seconds)
    race("PettingZoo", pettingzoo, theirs, seconds, digits=2)


def steps_a_second(step, seconds):
    """The best of five rounds, in processor time. A step moves at every table."""
    step()
    rates = []
    for _ in range(5):
        began, steps = time.process_time(), 0
        while (taken := time.process_time() - began) < seconds:
            steps += step()
        rates.append(steps / taken)
    return max(rates)


def leduc(seconds):
    import adut

    tables = adut.vector.VectorEnv("leduc_poker", TABLES, seed=1)
    dice, spent = np.random.default_rng(1), [0.0, 0]

    def step():
        actions, began = random_actions(dice, tables.masks), time.thread_time()
        tables.step(actions)
        spent[:] = spent[0] + time.thread_time() - began, spent[1] + TABLES
        return TABLES

    rate, size = steps_a_second(step, seconds), tables.observations.shape[1]
    print(f"Leduc poker, {size} numbers: {rate:,.0f} steps a second")
    print(f"  without choosing the actions: {spent[1] / spent[0]:,.0f}")


def leduc_in_pgx(seconds):
    """Choosing, stepping and starting again are compiled into one function."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    game = pgx.make("leduc_holdem")
    move = jax.vmap(auto_reset(game.step, game.init))

    @jax.jit
    def advance(key, state):
        key, choosing, dealing = jax.random.split(key, 3)
        actions = act_randomly(choosing, state.legal_action_mask)
        return key, move(state, actions, jax.random.split(dealing, TABLES))

    key = jax.random.PRNGKey(1)
    now = [key, jax.vmap(game.init)(jax.random.split(key, TABLES))]

    def step():
        now[:] = jax.block_until_ready(advance(*now))
        return TABLES

    rate, size = steps_a_second(step, seconds), now[1].observation.shape[1]
    print(f"Leduc poker in Pgx {pgx.__version__}, {size} numbers: {rate:,.0f} steps a second")
    bare, keys = jax.jit(jax.vmap(game.step)), jax.random.split(key, TABLES)
    actions = act_randomly(key, now[1].legal_action_mask)

    def bare_step():
        jax.block_until_ready(bare(now[1], actions, keys))
        return TABLES

    print(f"  without choosing or starting again: {steps_a_second(bare_step, seconds):,.0f}")


if __name__ == "__main__":
    if sys.argv[1:] == ["pgx"]:
        leduc_in_pgx(0.5)
    else:
        seconds = float(sys.argv[1]) if sys.argv[1:] else 0.5
        hearts(seconds)
        leduc(seconds)
