"""How control and values flow through an instruction table. Sets of cells are bit masks here."""

from itertools import takewhile

from ..machine.instructions import Op, members
from ..machine.program import Branch, Filter, Note, Probe, Program

JUMPS = (Op.JUMP, Op.JUMP_IF, Op.JUMP_UNLESS, Op.LOOP, Op.CALL)


def successors(program: Program, pc: int) -> tuple[int, ...]:
    """A call leads both into its routine and past itself, since the routine comes back."""
    op, a = program.code[pc][:2]
    if op is Op.CHOOSE:
        return tuple(branch.target for branch in program.decisions[a].branches)
    if op is Op.RETURN:
        return program.return_sites[a]
    if op in (Op.FAIL, Op.FINISH, Op.END_PROBE):
        return ()
    if op in JUMPS:
        return (a,) if op in (Op.JUMP, Op.LOOP) else (a, pc + 1)
    return (pc + 1,)


def reachable(program: Program, entry: int = 0) -> list[int]:
    """The instructions that play can come to, ascending. Probes are not among them."""
    found, waiting = {entry}, [entry]
    while waiting:
        pc = waiting.pop()
        if program.code[pc].op is not Op.RETURN:  # a probe may call the same routine
            new = set(successors(program, pc)) - found
            found |= new
            waiting += new
    return sorted(found)


def cells_told(note: Note) -> list[int]:
    """Native code puts nothing into words, so it does not read what is only announced."""
    return [] if note.kind == "announce" else [cell for _, cell in note.text.holes]


def telling_filters(branch: Branch) -> list[Filter]:
    """Those from which a move can show what its zone lacks."""
    return list(takewhile(lambda each: each.is_public, branch.filters))


def kept_across_decisions(program: Program, *, with_events: bool = False) -> int:
    """The cells whose values a game stopped at a decision still needs, apart from arrays."""
    steps = []
    for pc in reachable(program):
        read, written = _effect(program, pc)
        read |= _read_by_events(program, pc) if with_events else 0
        steps.append((pc, read, written, successors(program, pc)))
    live = [0] * len(program.code)
    changed = True
    while changed:
        changed = False
        for pc, read, written, following in reversed(steps):
            later = 0
            for successor in following:
                later |= live[successor]
            needed = later & ~written | read
            if needed != live[pc]:
                live[pc], changed = needed, True
    kept = 0
    for pc, *_ in steps:
        if program.code[pc].op is Op.CHOOSE:
            kept |= live[pc]
    return kept


def _read_by_events(program: Program, pc: int) -> int:
    op, a = program.code[pc][:2]
    cells = set(cells_told(program.notes[a]) if op is Op.NOTE else ())
    if op is Op.CHOOSE:
        cells.add(program.decisions[a].hand)
        for branch in program.decisions[a].branches:
            if branch.zone is not None:
                for each in telling_filters(branch):
                    cells |= {branch.zone, each.wanted, each.premise}
    return sum(1 << cell for cell in cells)


def cells_needed(program: Program, probe: Probe) -> set[int]:
    """Those that it reads and never writes, apart from constants."""
    read, written = sum({1 << cell for _, cell in probe.results.holes}), 0
    for pc in reachable(program, probe.entry):
        op, _, array = program.code[pc][:3]
        reads, writes = _effect(program, pc)
        read |= reads | sum(1 << cell for cell in (program.arrays[array] if op is Op.LOAD else ()))
        written |= writes
    return set(members(read & ~written)) - program.constants


def _effect(program: Program, pc: int) -> tuple[int, int]:
    """The cells that an instruction reads, and those that it is sure to write."""
    op, a, b, c = program.code[pc][:4]
    if op < Op.COPY or op is Op.CHANCE:
        return 1 << b | 1 << c, 1 << a
    match op:
        case Op.COPY:
            return 1 << b, 1 << a
        case Op.LOAD | Op.CHART:
            return 1 << c, 1 << a
        case Op.STORE:
            return 1 << a | 1 << c, 0
        case Op.JUMP_IF | Op.JUMP_UNLESS | Op.TALLY:
            return 1 << b, 0
        case Op.SHUFFLE:
            return 1 << a | 1 << b, 0
        case Op.MOVE:
            return 1 << a | 1 << b | 1 << c, 0
        case Op.CALL:
            return 0, 1 << b
        case Op.FINISH | Op.RETURN:
            return 1 << a, 0
        case Op.CHOOSE:
            decision = program.decisions[a]
            cells = {decision.player, *(branch.legal for branch in decision.branches)}
            return sum(1 << cell for cell in cells), 0
    return 0, 0
