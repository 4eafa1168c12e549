"""Mark the author's lines in the core tree, for a second build of a game that is only traced.

The marks go around what a line expands into, before anything is folded or filled in. So they are
run exactly when the line is, also where it comes to no instruction. They change no cell that the
game reads and cannot fault. In the ordinary build every method gives back the body as it is.
"""

from collections.abc import Iterable, Mapping

from ..core import tree
from ..core.tree import Body, Const, Expr, Given, Phrase, Tell
from ..errors import Span
from ..machine.layout import Type
from ..machine.program import Frame, FrameKind
from .effects import may_fault


class Tracing:
    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on

    def framed(self, at: Span, body: Iterable[tree.Statement], kind: FrameKind = "line") -> Body:
        if not self.is_on:
            return tuple(body)
        frame, nothing = Frame(kind, at), Phrase(("",))
        return Tell(at, "enter", nothing, frame), *body, Tell(at, "leave", nothing, frame)

    def values(self, at: Span, named: Mapping[str, object]) -> Body:
        """Tell the values that names have now, leaving out any that would take work to find."""
        if not self.is_on:
            return ()
        bare = {name: x.operand if isinstance(x, Given) else x for name, x in named.items()}
        return tuple(
            Tell(at, "outcome", Phrase((f"{name} = ", ""), (value,)))
            for name, value in bare.items()
            if isinstance(value, Expr) and _is_inert(value)
        )

    def branch(self, at: Span, test: Expr, yes: Body, no: Body = ()) -> Body:
        """A branch that tells how its test came out."""
        if self.is_on:
            yes, no = (_told(at, True), *yes), (_told(at, False), *no)
        return tree.branch(at, test, yes, no)


def _told(at: Span, outcome: bool) -> Tell:
    return Tell(at, "outcome", Phrase(("", ""), (Const(Type.FLAG, outcome),)))


def _is_inert(value: Expr) -> bool:
    """Whether working it out can neither fault nor run a definition's lines."""
    return not may_fault(value) and not _calls(value)


def _calls(value: Expr) -> bool:
    return isinstance(value, tree.Call | tree.Compute) or any(map(_calls, value.children))
