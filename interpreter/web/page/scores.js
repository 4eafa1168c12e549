// The score sheet: what each deal brought, and the totals beneath.

import { h } from "./dom.js";
import { sideName } from "./names.js";

export const figure = (number) => String(number).replace("-", "−");
export const signed = (number) => (number > 0 ? `+${number}` : figure(number));

/** What the deal in row `at` of the sheet added. Past the last row, that is the deal in play. */
export function dealScore(view, at, seat) {
  return (view.sheet[at] ?? view.scores)[seat] - (view.sheet[at - 1]?.[seat] ?? 0);
}

export function scoreSheet({ view, setup }) {
  const cells = (draw) => setup.sides.map(([seat]) => h("td", draw(seat)));
  const finished = view.sheet.length;
  const scoring = setup.sides.some(([seat]) => dealScore(view, finished, seat));
  const row = (_, at) =>
    h(
      "tr",
      { class: { unfinished: at === finished } },
      h("th", { scope: "row" }, at + 1),
      cells((seat) => signed(dealScore(view, at, seat))),
    );
  const heading = (seats) => h("th", { scope: "col" }, h("span", sideName(setup, seats)));
  return h(
    "table.scores",
    { class: { crowded: setup.sides.length > 4 } },
    h("caption", view.score_label),
    h("thead", h("tr", h("th", "Deal"), setup.sides.map(heading))),
    h("tbody", Array.from({ length: finished + scoring }, row)),
    h(
      "tfoot",
      h(
        "tr",
        h("th", { scope: "row" }, "Total"),
        cells((seat) => figure(view.scores[seat])),
      ),
    ),
  );
}
