// One move can end a trick and a deal. A scene is one of the pictures that it passes through.

const forDisplay = (view) => ({
  ...view,
  values: view.values.filter((value) => value.role !== "bookkeeping"),
});

/** Each scene has a `kind` ("trick", "deal" or "move"), a `view`, and the `events` new in it. */
export function scenesOf({ pauses, view }) {
  const stops = [...pauses, { kind: "move", view, told: view.events.length }];
  return stops.map((stop, at) => ({
    kind: stop.kind,
    view: forDisplay(
      stop.kind === "trick" ? { ...stop.view, trick: stop.view.last_trick } : stop.view,
    ),
    events: view.events.slice(stops[at - 1]?.told ?? 0, stop.told),
  }));
}

/** Whether an event is a move made by a player, and by `seat` if that is given. */
export function isMove(event, seat = event.owner?.seats[0]) {
  return ["choice", "play"].includes(event.kind) && event.owner.seats[0] === seat;
}

/** The end of a log, from the last event that passes a test. */
export function fromLast(log, test) {
  return log.slice(Math.max(0, log.findLastIndex(test)));
}

export const thisDeal = (log) => fromLast(log, (event) => event.kind === "deal");
export const thisTrick = (log) => fromLast(log, (event) => ["trick", "deal"].includes(event.kind));
