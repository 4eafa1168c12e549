"""The routes. Plain functions run on FastAPI's threads; long thought runs on threads of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from .. import limits
from ..api.game import Game
from ..api.record import Record
from ..errors import Diagnostic, RecordError
from ..explain.contents import document
from ..explain.html import html
from . import frames
from .access import Access
from .catalog import Catalog, edition_of
from .messages import (
    Advice,
    AtVersion,
    Claims,
    GameSummary,
    HeldSeats,
    Listing,
    MoveRequest,
    NewTable,
    Refused,
    Rename,
    Restart,
    Review,
    RuleSheet,
    SavedTables,
    Seated,
    SelectedCards,
    Selection,
    Update,
    WithOptions,
)
from .playtests import Playtests
from .registry import TableRegistry, secret_seed
from .table import Round, Table

HELD_SEATS_BYTES = 1_000_000
LONGEST_WAIT = 25.0
_CHARTS_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_T = TypeVar("_T")


@dataclass(frozen=True)
class Services:
    catalog: Catalog
    tables: TableRegistry
    playtests: Playtests
    access: Access
    # Not asyncio's own pool, which it waits for when the server stops.
    workers: ThreadPoolExecutor

    async def compute(self, work: Callable[[], _T]) -> _T:
        return await asyncio.wrap_future(self.workers.submit(work))


@dataclass(frozen=True)
class SeatAtTable:
    table: Table
    seat: int


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


WithServices = Annotated[Services, Depends(_services)]


async def _bearer(
    sent: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str | None:
    return sent.credentials if sent else None


Bearer = Annotated[str | None, Depends(_bearer)]


def _seat(table_id: str, services: WithServices, token: Bearer) -> SeatAtTable:
    if token is None:
        sentence = "Send the seat's token, as `Authorization: Bearer TOKEN`."
        raise Refused(401, sentence, "This link is cut short. Ask for the whole of it again.")
    return SeatAtTable(*services.tables.admit(table_id, token))


AtSeat = Annotated[SeatAtTable, Depends(_seat)]


def _finished(at: AtSeat, round_number: int | None = None) -> Round:
    return at.table.finished_round(round_number)


Finished = Annotated[Round, Depends(_finished)]
router = APIRouter(prefix="/api")


@router.get("/games")
def list_games(services: WithServices) -> list[Listing]:
    return services.catalog.listings()


@router.get("/games/{name}")
def show_game(name: str, services: WithServices) -> Listing:
    return services.catalog.listing(name)


@router.get("/games/{name}/diagnostics")
async def check_game(name: str, services: WithServices) -> tuple[Diagnostic, ...]:
    return await services.compute(lambda: services.catalog.report(name).diagnostics)


@router.get("/games/{name}/claims")
async def show_claims(name: str, services: WithServices) -> Claims:
    report = await services.compute(lambda: services.catalog.report(name))
    return Claims(proved=report.proved, sampled=report.sampled, unproved=dict(report.unproved))


@router.post("/games/{name}/rules")
def explain_game(
    name: str, body: WithOptions, services: WithServices, for_players: bool = False
) -> RuleSheet:
    return _rule_sheet(services.catalog.load(name, body.options), for_players)


def _rule_sheet(game: Game, for_players: bool) -> RuleSheet:
    return RuleSheet(html=html(document(game, for_players=for_players)), sides=game.sides)


@router.post("/games/{name}/playtests")
async def run_playtest(name: str, body: WithOptions, services: WithServices) -> dict[str, str]:
    return await _playtest(services, lambda: services.catalog.load(name, body.options))


async def _playtest(services: Services, load: Callable[[], Game]) -> dict[str, str]:
    key = await services.compute(lambda: services.playtests.run(load()))
    return {"page": f"/api/playtests/{key}"}


@router.get("/playtests/{key}")
def show_playtest(key: str, services: WithServices) -> Response:
    headers = {"content-security-policy": _CHARTS_POLICY}
    return HTMLResponse(services.playtests.page(key), headers=headers)


@router.post("/tables", status_code=201)
def open_table(body: NewTable, services: WithServices) -> Seated:
    return services.tables.open(body, services.catalog.load(body.game, body.options))


@router.post("/records", status_code=201, max_body_size=limits.RECORD_BYTES)
async def open_record(
    request: Request, services: WithServices, keep_players: bool = False
) -> Seated:
    try:
        text = (await request.body()).decode()
    except UnicodeDecodeError:
        raise RecordError("This file is not UTF-8 text, as a record is.") from None
    return await services.compute(
        lambda: services.tables.open_record(Record.loads(text), keep_players)
    )


@router.post("/saved", max_body_size=HELD_SEATS_BYTES)
async def list_tables(body: HeldSeats, services: WithServices, key: Bearer) -> SavedTables:
    admin = services.access.is_admin(key)
    return await services.compute(lambda: services.tables.saved(body.seats, admin))


@router.post("/admin")
async def redeem_key(services: WithServices, key: Bearer) -> dict[str, str]:
    return {"key": services.access.redeem(key)}


@router.delete("/tables/{table_id}", status_code=204)
def delete_table(table_id: str, services: WithServices, key: Bearer) -> None:
    services.access.require_admin(key)
    services.tables.delete(table_id)


@router.get("/tables/{table_id}")
async def watch_table(at: AtSeat, after: int | None = None, wait: bool = False) -> Update:
    """With `wait`, the answer is held back until there is something new to tell."""
    table, loop, changed = at.table, asyncio.get_running_loop(), asyncio.Event()

    def listener() -> None:
        loop.call_soon_threadsafe(changed.set)

    table.listeners.add(listener)
    try:
        await run_in_threadpool(table.wake_bots)  # they sleep after a restart or a failure
        update = await run_in_threadpool(table.update, at.seat, after)
        if update.frames or table.closed or not wait:
            return update
        with suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), LONGEST_WAIT)
    finally:
        table.listeners.discard(listener)
    return await run_in_threadpool(table.update, at.seat, after)


@router.post("/tables/{table_id}/moves", status_code=204)
def make_move(body: MoveRequest, at: AtSeat) -> None:
    at.table.play(at.seat, body.version, body.move)


@router.post("/tables/{table_id}/selection")
def try_selection(body: SelectedCards, at: AtSeat) -> Selection:
    return at.table.selection(at.seat, body.version, body.cards)


@router.post("/tables/{table_id}/undo", status_code=204)
def undo_move(body: AtVersion, at: AtSeat) -> None:
    at.table.undo(at.seat, body.version)


@router.post("/tables/{table_id}/hint")
async def give_hint(body: AtVersion, at: AtSeat, services: WithServices) -> Advice:
    return Advice(moves=await services.compute(lambda: at.table.hint(at.seat, body.version)))


@router.post("/tables/{table_id}/name", status_code=204)
def rename_seat(body: Rename, at: AtSeat) -> None:
    at.table.rename(at.seat, body.name)


@router.get("/tables/{table_id}/invitations")
def list_invitations(at: AtSeat, services: WithServices) -> Seated:
    seating = at.table.seating
    if at.seat != seating.host:
        raise Refused(403, "Only the host has the links to the other seats.")
    return Seated(table=seating.id, host=seating.host, tokens=services.access.tokens(seating))


def _next_game(table: Table, catalog: Catalog, wanted_edition: str | None = None) -> Game:
    """The rules and options that a new game at this table would have."""
    name, game = table.seating.game, table.game
    if name is None or wanted_edition == edition_of(game):
        return game
    return catalog.reload(name, game, wanted_edition)


@router.post("/tables/{table_id}/restart", status_code=204)
def restart_table(body: Restart, at: AtSeat, services: WithServices) -> None:
    game = _next_game(at.table, services.catalog, body.edition)
    at.table.restart(at.seat, body.version, game, None if body.same_seed else secret_seed())


@router.post("/tables/{table_id}/playtests")
async def playtest_table(at: AtSeat, services: WithServices) -> dict[str, str]:
    return await _playtest(services, lambda: _next_game(at.table, services.catalog))


@router.get("/tables/{table_id}/rules")
def explain_table(at: AtSeat, for_players: bool = False) -> RuleSheet:
    return _rule_sheet(at.table.game, for_players)


@router.get("/tables/{table_id}/rounds")
def list_rounds(at: AtSeat) -> list[GameSummary]:
    return at.table.summaries()


@router.get("/tables/{table_id}/rounds/{round_number}")
def show_round(at: AtSeat, finished: Finished) -> Update:
    return Update(setup=finished.setup(at.seat), frames=[])


@router.get("/tables/{table_id}/rounds/{round_number}/rules")
def explain_round(finished: Finished, for_players: bool = False) -> RuleSheet:
    return _rule_sheet(finished.game, for_players)


@router.get("/tables/{table_id}/record")
@router.get("/tables/{table_id}/rounds/{round_number}/record")
def download_record(finished: Finished) -> Response:
    return Response(finished.record.dumps(), media_type="application/json")


@router.get("/tables/{table_id}/review")
@router.get("/tables/{table_id}/rounds/{round_number}/review")
def review_game(
    finished: Finished, start: Annotated[int, Query(ge=0, le=limits.DECISIONS_PER_GAME)] = 0
) -> Review:
    return frames.review(finished.record, start)
