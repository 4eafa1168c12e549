"""Write core statements in order, as a program, to be the body of a `Compute` or a statement."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from ..errors import Span
from ..machine.layout import Type
from . import algebra as al
from . import tree
from .tree import Body, Expr, Read, Statement, Variable


class BodyBuilder:
    def __init__(self, at: Span, loops: tree.LoopKind = "search") -> None:
        self.at = at
        self._loops = loops
        self._open: list[list[Statement]] = [[]]

    @property
    def body(self) -> Body:
        return tuple(self._open[0])

    def add(self, *statements: Statement) -> None:
        self._open[-1] += statements

    def let(self, name: str, value: Expr) -> Read:
        local = al.read(Variable(name, "local", value.type, self.at))
        self.set(local, value)
        return local

    def array(self, name: str, type: Type, length: int) -> Callable[[Expr], Read]:
        """Gives its element at an index."""
        variable = Variable(name, "local", type, self.at, length=length)
        return lambda index: al.read(variable, index)

    def set(self, target: Read, value: Expr) -> None:
        self.add(tree.Assign(self.at, target, value))

    def increase(self, number: Read, by: Expr = al.ONE) -> None:
        self.set(number, al.add(number, by, self.at))

    def leave(self, label: tree.Label) -> None:
        self.add(tree.Leave(self.at, label))

    def leave_if(self, test: Expr, label: tree.Label) -> None:
        with self.when(test):
            self.leave(label)

    def when(self, test: Expr) -> AbstractContextManager[None]:
        return self._nested(lambda body: tree.branch(self.at, test, body))

    @contextmanager
    def block(self) -> Iterator[tree.Label]:
        label = tree.Label()
        with self._nested(lambda body: (tree.Block(self.at, label, body),)):
            yield label

    def loop(self, test: Expr = al.TRUE) -> AbstractContextManager[None]:
        """While the test holds. The caller knows that the loop ends."""
        return self._nested(lambda body: (tree.While(self.at, test, body, self._loops),))

    @contextmanager
    def each(self, name: str, type: Type, items: Expr) -> Iterator[Read]:
        item = Variable(name, "local", type, self.at, never_none=True)
        with self._nested(lambda body: (tree.Each(self.at, item, items, body),)):
            yield al.read(item)

    def giving(self, result: Read, part_of: Expr | None = None) -> Expr:
        return tree.Compute(result.type, self.body, result.variable, self.at, part_of)

    @contextmanager
    def _nested(self, close: Callable[[Body], Body]) -> Iterator[None]:
        self._open.append([])
        yield
        body = tuple(self._open.pop())
        self.add(*close(body))
