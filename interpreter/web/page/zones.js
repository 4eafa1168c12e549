// Draw zones and values from their labels and roles.

import { dialog, h } from "./dom.js";
import { personal } from "./names.js";
import { isSpread, verbOf } from "./offers.js";
import { keyOf, sameOwner } from "./owners.js";
import { fromLast, isMove, thisTrick } from "./scenes.js";
import { counted, spaced } from "./words.js";

const MOST_BACKS = 14;

const concerns = (event, zone) =>
  event.name === zone.name && event.owner && sameOwner(event.owner, zone.owner);

/** The cards that have joined a hand since its player's last move, unless they all have. */
function newCards({ log, setup }, zone) {
  const since = fromLast(log, (event) => isMove(event, setup.seat) || event.kind === "deal");
  if (since[0]?.kind === "deal") return [];
  const arrivals = since.slice(1).filter((event) => event.kind !== "show" && concerns(event, zone));
  const cards = arrivals.flatMap((event) => event.cards);
  return cards.length < zone.count ? cards : [];
}

/** The cards shown from a closed zone during this trick, as far as they are sure to be there. */
function shownCards({ log }, zone) {
  let shown = [];
  for (const event of thisTrick(log)) {
    if (event.kind !== "show") {
      const movedUnseen = event.count > event.cards.length;
      shown = movedUnseen ? [] : shown.filter((card) => !event.cards.includes(card));
    } else if (concerns(event, zone))
      shown = [...shown.filter((card) => !event.cards.includes(card)), ...event.cards];
  }
  return shown.slice(0, zone.count);
}

/** In the order that the rules give the cards in play, where that is not the pack's. */
function ranked({ view }, cards) {
  const place = (card) => view.standings.findIndex((each) => each.card === card);
  return cards.toSorted((one, other) => place(one) - place(other));
}

/** What a click on a card does: it makes the card's move, or selects the card, or asks why not. */
function cardButton(stage, zone, spelling, id, offer, marks) {
  const { deck, controls, selecting, selection } = stage;
  const selects = selecting && offer;
  const isSelected = selects && selection.has(id);
  const isLegal = selects ? isSelected || selection.admits(spelling) : offer;
  const words = offer && !selects ? [spaced(verbOf(offer)), offer.worth] : [];
  const tag = words.filter(Boolean).join(" ");
  const isHinted = selects
    ? stage.hinted?.split(" ").includes(spelling)
    : offer && offer.move === stage.hinted;
  const onclick = (event) => {
    if (selects) controls.toggle(id, spelling);
    else if (offer) controls.play(offer.move, event);
    else controls.ask(zone, spelling);
  };
  return h(
    "button.card",
    {
      type: "button",
      class: {
        ...marks,
        legal: isLegal,
        barred: !isLegal && stage.onCards.has(zone),
        hinted: isHinted,
      },
      "data-card": spelling,
      "data-move": !selects && offer?.move,
      "data-step": selects && isLegal && spelling,
      "data-focus": id,
      "aria-pressed": selects && String(isSelected),
      "aria-label": [deck.name(spelling), tag, !offer && "not playable now"]
        .filter(Boolean)
        .join(", "),
      onclick,
    },
    deck.face(spelling),
    tag && h("span.worth", { class: { long: tag.length > 3 } }, tag),
  );
}

/** Cards of a zone, face up. `marksOf` gives a card more classes. */
function faces(stage, zone, cards, marksOf = () => ({})) {
  const { view, setup, live, controls, deck } = stage;
  const isInTurn = live && sameOwner(zone.owner, view.choice.owner);
  const isHeld = zone.role === "hand" && (isInTurn || zone.owner.seats.includes(setup.seat));
  return cards.map((spelling, at) => {
    const offer = stage.onCards.get(zone)?.get(spelling);
    if (!controls || !(offer || isHeld)) return deck.card(spelling, { class: marksOf(spelling) });
    const copy = cards.slice(0, at).filter((card) => card === spelling).length;
    const id = `${keyOf(zone.owner)} ${spelling} ${copy}`;
    return cardButton(stage, zone, spelling, id, offer, marksOf(spelling));
  });
}

/** The cards that may be selected though they lie nowhere in sight. */
export function looseCards(stage) {
  const cards = stage.loose.map((card) => cardButton(stage, null, card, card, { card }));
  return cards.length > 0 && h("div.spread", cards);
}

const backs = ({ deck }, count) =>
  Array.from({ length: Math.min(count, MOST_BACKS) }, () => deck.card(null));

export function fan(stage, zone) {
  const isMine = zone.role === "hand" && zone.owner.seats.includes(stage.setup.seat);
  const fresh = isMine && stage.controls ? newCards(stage, zone) : [];
  const open = zone.visible ? zone.cards : shownCards(stage, zone);
  const hidden = zone.count - open.length;
  const inOrder = zone.role === "hand" && !zone.ordered ? ranked(stage, open) : open;
  const cards = [
    ...backs(stage, hidden),
    ...faces(stage, zone, inOrder, (card) => ({ new: fresh.includes(card) })),
  ];
  return h(
    "div.fan",
    {
      role: "group",
      "aria-label": `${zone.label}, ${counted(zone.count, "card")}`,
      "data-hand": zone.role === "hand" && keyOf(zone.owner),
      class: { closed: !open.length && !zone.visible, empty: !zone.count },
      "--count": Math.max(cards.length, 1),
    },
    cards,
    !open.length && hidden > 0 && h("span.count", zone.count),
  );
}

function pile({ deck, setup }, zone) {
  const whose = zone.owner.kind === "table" ? "" : `: ${personal(setup, zone.owner.label)}`;
  const title = zone.label + whose;
  const top = zone.visible && zone.role !== "taken" ? zone.cards.at(-1) : null;
  const parts = [deck.card(top), h("span.count", zone.count)];
  const attributes = {
    "aria-label": `${title}, ${counted(zone.count, "card")}`,
    class: { thick: zone.count > 1, ordered: zone.ordered },
  };
  if (!zone.visible) return h("div.pile", { role: "img", ...attributes }, parts);
  const onclick = () =>
    dialog(
      zone.ordered ? `${title}, from the bottom up` : title,
      h(
        "div.spread",
        zone.cards.map((spelling) => deck.card(spelling)),
      ),
    );
  return h(
    "button.pile",
    { type: "button", title: "Look through them", onclick, ...attributes },
    parts,
  );
}

/** A pile whose top card is on offer. Were any other, it would be spread. */
function offeredTop(stage, zone) {
  const top = faces(stage, zone, zone.cards.slice(-1));
  const count = h("span.count", zone.count);
  return h("div.pile.ordered", { class: { thick: zone.count > 1 } }, top, count);
}

function stack(stage, zone) {
  const offered = [...(stage.onCards.get(zone)?.keys() ?? [])];
  if (zone.ordered && String(offered) === zone.cards.at(-1)) return offeredTop(stage, zone);
  const isFan = offered.length || isSpread(zone) || shownCards(stage, zone).length;
  return isFan ? fan(stage, zone) : pile(stage, zone);
}

/** `zones` are the place's face-up cards and its face-down ones, which lie beneath. */
function layoutPlace(stage, zones) {
  const { number, label } = zones[0].place;
  const cards = zones
    .toSorted((one, other) => other.place.face_down - one.place.face_down)
    .map((zone) =>
      zone.visible
        ? faces(stage, zone, zone.cards, () => ({ "face-down": zone.place.face_down }))
        : backs(stage, zone.count),
    );
  const down = zones.find((zone) => zone.place.face_down)?.count;
  return h(
    "div.layout-place",
    { role: "group", "aria-label": `${label} ${number}${down ? `, ${down} face down` : ""}` },
    cards,
    h("span.number", { "aria-hidden": "true" }, number),
  );
}

/** With rows it is a grid. Without, its places are groups, and the empty ones take no room. */
function layout(stage, zones) {
  const { columns } = zones[0].place;
  const places = [...Map.groupBy(zones, (zone) => zone.place.number).values()];
  return h(
    "div.layout",
    { class: { grid: columns }, "--columns": columns },
    places
      .filter((place) => columns || place.some((zone) => zone.count))
      .map((place) => layoutPlace(stage, place)),
  );
}

/** Any zones but hands, each under its label, with a layout's as one. Empty ones are left out. */
export function labelledZones(stage, zones) {
  const whole = (zone) => (zone.place ? `${keyOf(zone.owner)} ${zone.place.layout}` : zone);
  return [...Map.groupBy(zones, whole).values()]
    .filter((parts) => parts.some((zone) => zone.count))
    .map((parts) => {
      const [zone] = parts;
      return h(
        "div.zone",
        { class: { offered: stage.onCards.has(zone) } },
        zone.place ? layout(stage, parts) : stack(stage, zone),
        h("span.caption", (zone.place ?? zone).label),
      );
    });
}

/** Figures on chips. Tricks follow a player's own values, so as to stand beside any bid. */
export function stats({ deck, setup }, values) {
  const order = (value) =>
    ({ tricks: 1, score: 3 })[value.role] ?? (value.owner.kind === "side" ? 2 : 0);
  const unset = (value) =>
    value.value === null || value.value === false || value.value.length === 0;
  const figure = ({ value, text }) =>
    h("b", value === true ? "✓" : [deck.suitMark(text), personal(setup, text)]);
  return values
    .filter((value) => !unset(value))
    .sort((one, other) => order(one) - order(other))
    .map((value) =>
      value.role === "team"
        ? h("span.team", { title: "Team" }, value.label)
        : h("span.stat", { "data-role": value.role }, h("span", value.label), figure(value)),
    );
}
