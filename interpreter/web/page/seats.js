// Draw one seat: its name plate, its hands and zones, and what it has just said.

import { h } from "./dom.js";
import { givenName, isYou, phrase, seatName, shownMove } from "./names.js";
import { keyOf, sameOwner } from "./owners.js";
import { thisTrick } from "./scenes.js";
import { spaced } from "./words.js";
import { fan, labelledZones, stats } from "./zones.js";

/** The seat's last open choice in this trick, unless it lies there to be seen. */
function speech(stage, seat) {
  const { view, log, setup } = stage;
  const isOwnChoice = (each) => each.kind === "choice" && each.owner.seats[0] === seat;
  const event = thisTrick(log).findLast(isOwnChoice);
  if (stage.panel || !event?.move || event.count || view.player === seat) return null;
  return h("div.speech", phrase(stage, spaced(shownMove(setup, event.move))));
}

function description({ setup }, seat) {
  if (isYou(setup, seat)) return givenName(setup, seat);
  const partner = setup.sides.some(
    (side) => side.includes(seat) && side.some((each) => isYou(setup, each)),
  );
  return partner ? "Your partner" : setup.players[seat].description;
}

function hand(stage, zone, several) {
  const { view } = stage;
  if (!several) return h("div.hand", fan(stage, zone));
  const owned = (each) => each.owner.kind === "hand" && sameOwner(each.owner, zone.owner);
  const inTurn = view.choice && sameOwner(view.choice.owner, zone.owner);
  return h(
    "div.hand.named",
    { class: { turn: inTurn }, "aria-current": inTurn && "true", "data-owner": keyOf(zone.owner) },
    h(
      "div.hand-head",
      h("h3", zone.label),
      h("div.stats", stats(stage, view.values.filter(owned))),
      labelledZones(
        stage,
        view.zones.filter((each) => each !== zone && owned(each)),
      ),
    ),
    fan(stage, zone),
  );
}

export function drawSeat(stage, seat) {
  const { view, setup } = stage;
  const ofSeat = ({ owner }) => owner.kind !== "hand" && owner.seats.includes(seat);
  const hands = view.zones.filter((zone) => zone.role === "hand" && zone.owner.seats[0] === seat);
  // A side's zone is drawn once: at my seat if the side is mine.
  const drawnAt = ({ owner }) => (owner.seats.includes(setup.seat) ? setup.seat : owner.seats[0]);
  const zones = view.zones.filter(
    (zone) => zone.role !== "hand" && ofSeat(zone) && drawnAt(zone) === seat,
  );
  const side = setup.sides.findIndex((seats) => seats.includes(seat));
  const [initial] = setup.players[seat].name ?? [String(seat)];
  const plate = h(
    "div.plate",
    { "data-plate": seat },
    h("span.token", { "data-side": side % 7, "aria-hidden": "true" }, initial),
    h("div.who", h("h2", seatName(setup, seat)), h("small", description(stage, seat))),
    view.dealer === seat &&
      h("span.dealer", { title: "Dealer", role: "img", "aria-label": "Dealer" }, "D"),
    h("div.stats", stats(stage, view.values.filter(ofSeat))),
  );
  // Zones lie beside the plate where the hands need the whole width, and else beside the hand.
  const hasGrid = zones.some((zone) => zone.place?.columns);
  const roomy = (seat === setup.seat && !hasGrid) || hands.length > 1;
  const beside = h("div.zones", labelledZones(stage, zones));
  const isLaidOpen = (zone) => zone.visible && zone.count > 0 && !setup.reviewing;
  return h(
    "section.seat",
    {
      "aria-label": seatName(setup, seat),
      class: {
        mine: seat === setup.seat,
        turn: view.player === seat,
        several: hands.length > 1,
        open: seat !== setup.seat && hands.length === 1 && isLaidOpen(hands[0]),
      },
      "--order": (seat - setup.seat + setup.seats.length) % setup.seats.length,
    },
    h("div.head", plate, roomy && beside, speech(stage, seat)),
    h(
      "div.hands",
      hands.map((zone) => hand(stage, zone, hands.length > 1)),
      !roomy && beside,
    ),
  );
}
