// The panels that close a deal and a game: what was scored, and what it was scored for.

import { button, h } from "./dom.js";
import { isYou, personal, phrase, seatName, sideName } from "./names.js";
import { handLabel, keyOf } from "./owners.js";
import { fromLast, isMove, thisDeal } from "./scenes.js";
import { dealScore, figure, signed } from "./scores.js";
import { spaced } from "./words.js";

const isNumber = (value) => value.text === String(value.value);

/** The numbers that the rules keep for players, in columns. One that is all noughts is left out. */
function figureColumns(view) {
  const figures = view.values.filter(
    (value) => value.owner.kind !== "table" && value.role !== "score" && isNumber(value),
  );
  const isTricks = ([value]) => value.role === "tricks";
  const breadth = ([{ owner }]) => ["hand", "seat", "side"].indexOf(owner.kind);
  return [...Map.groupBy(figures, (value) => value.name).values()]
    .filter((column) => column.some((value) => value.value !== 0))
    .sort((one, other) => breadth(one) - breadth(other) || isTricks(one) - isTricks(other));
}

/** One side's rows: one for each hand or seat that has figures of its own. */
function sideRows({ view, setup }, seats, columns) {
  const owners = columns.flat().map((value) => value.owner);
  const finest = owners.filter(
    (owner) => owner.kind === owners[0].kind && seats.includes(owner.seats[0]),
  );
  const rows = [...new Map(finest.map((owner) => [keyOf(owner), owner])).values()];
  rows.sort((one, other) => one.seats[0] - other.seats[0]);
  if (!rows.length) rows.push({ seats });
  const covers = ({ owner }, row) =>
    owner.seats.includes(row.seats[0]) && (!owner.hand || owner.hand === row.hand);
  const cell = (column, row) => {
    const value = column.find((each) => covers(each, row));
    if (!value) return h("td");
    const spanned = rows.filter((each) => covers(value, each));
    return spanned[0] === row && h("td", { rowspan: spanned.length }, figure(value.value));
  };
  const name = (row) =>
    row.hand
      ? [h("span.name", seatName(setup, row.seats[0])), " ", h("small", handLabel(view, row))]
      : h(row.seats.length > 1 ? "span" : "span.name", sideName(setup, row.seats));
  const whole = { rowspan: rows.length };
  const scores = [
    h("td.scored", whole, signed(dealScore(view, view.deal - 1, seats[0]))),
    h("td.total", whole, figure(view.scores[seats[0]])),
  ];
  return h(
    "tbody",
    { class: { yours: seats.some((seat) => isYou(setup, seat)) } },
    rows.map((row, at) =>
      h(
        "tr",
        h("th", { scope: "row" }, name(row)),
        columns.map((column) => cell(column, row)),
        at === 0 && scores,
      ),
    ),
  );
}

function reckoning(stage) {
  const columns = figureColumns(stage.view);
  const titles = [...columns.map(([value]) => value.label), "This deal", "Total"];
  return h(
    "table.reckoning",
    h(
      "thead",
      h(
        "tr",
        h("td", stage.view.score_label),
        titles.map((title) => h("th", { scope: "col" }, title)),
      ),
    ),
    stage.setup.sides.map((seats) => sideRows(stage, seats, columns)),
  );
}

/** Each change of score in this deal: its `seat`, its `phase` and its `points`. */
function scorings({ view, log }) {
  const totals = [...(view.sheet[view.deal - 2] ?? view.scores.map(() => 0))];
  const events = thisDeal(log);
  if (events[0]?.kind !== "deal") return []; // the log does not reach back so far
  let phase = null;
  return events.flatMap((event) => {
    if (event.kind === "phase") phase = event.name;
    if (event.kind !== "score") return [];
    const [seat] = event.owner.seats;
    const points = event.value - totals[seat];
    totals[seat] = event.value;
    return phase ? [{ seat, phase, points }] : [];
  });
}

/** "You and Anna: contracts +43, nils −100", for a side that scored in several phases. */
function itemised(setup, seats, changes) {
  const own = changes.filter(({ seat }) => seats.includes(seat));
  const parts = [...Map.groupBy(own, ({ phase }) => phase)].map(([phase, each]) => {
    const sum = each.reduce((total, { points }) => total + points, 0);
    return `${spaced(phase)} ${signed(sum)}`;
  });
  return parts.length > 1 && h("p.reason", `${sideName(setup, seats)}: ${parts.join(", ")}`);
}

function panel(stage, title, extras) {
  const { view, setup, log } = stage;
  const closing = fromLast(thisDeal(log), (event) => isMove(event));
  const facts = view.values.filter(
    (value) => value.owner.kind === "table" && typeof value.value === "number",
  );
  const fact = (value) => h("span", `${value.label}: `, h("b", phrase(stage, value.text)));
  const changes = scorings(stage);
  const showRule = () => stage.showRules(changes[0].phase);
  return h(
    "div.panel.paper",
    h("h2", title),
    closing.map((event) => event.kind === "announce" && h("p.told", phrase(stage, event.text))),
    facts.length > 0 && h("p.reason", facts.map(fact)),
    h("div.figures", reckoning(stage)),
    setup.sides.map((seats) => itemised(setup, seats, changes)),
    h("div.closing", extras, changes.length > 0 && button("How it is scored", showRule)),
  );
}

export function dealPanel(stage, ...extras) {
  return panel(stage, `Deal ${stage.view.deal} is over`, extras);
}

export function resultPanel(stage, ...extras) {
  const { view, setup } = stage;
  const mine = setup.sides.find((seats) => seats.includes(setup.seat));
  const won = isYou(setup, setup.seat) && String(view.winners) === String(mine);
  const hasRivals = setup.sides.length > 1;
  return panel(stage, won && hasRivals ? "You win!" : personal(setup, view.result), extras);
}
