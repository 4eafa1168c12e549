// Draw the faces of any deck from its ranks, symbols and colours.

import { h, svg } from "./dom.js";
import { spaced } from "./words.js";

// The French suits are drawn, so that they look the same whatever fonts there are.
const SHAPES = new Map([
  [
    "♠",
    "M0-48C8-30 44-12 44 12C44 26 34 33 24 33C15 33 8 28 4 21C5 34 9 42 16 48H-16C-9 42-5 34-4 21C-8 28-15 33-24 33C-34 33-44 26-44 12C-44-12-8-30 0-48Z",
  ],
  [
    "♥",
    "M0 47C-8 30-46 8-46-20C-46-36-34-45-23-45C-11-45-3-37 0-27C3-37 11-45 23-45C34-45 46-36 46-20C46 8 8 30 0 47Z",
  ],
  ["♦", "M0-50Q17-22 39 0Q17 22 0 50Q-17 22-39 0Q-17-22 0-50Z"],
  [
    "♣",
    "M-12-8A22 22 0 1 1 12-8A22 22 0 1 1 4 17C5 32 9 42 16 48H-16C-9 42-5 32-4 17A22 22 0 1 1-12-8Z",
  ],
]);

// For each number, the heights of the pips in the outer columns and in the middle one.
const PIPS = [
  null,
  null,
  [[], [32, 108]],
  [[], [32, 70, 108]],
  [[32, 108], []],
  [[32, 108], [70]],
  [[32, 70, 108], []],
  [[32, 70, 108], [51]],
  [
    [32, 70, 108],
    [51, 89],
  ],
  [[25, 55, 85, 115], [70]],
  [
    [25, 55, 85, 115],
    [40, 100],
  ],
];

const CAP = "M39 35Q37 23 50 23Q61 23 63 30L67 35ZM55 24Q60 15 69 17Q66 24 58 26Z";
const HELMET = "M40 37V31Q40 22 50 22Q60 22 60 31V37L50 33ZM49 22Q48 14 61 16Q55 18 53 23Z";
const HATS = new Map([
  ["K", "M40 34L37 20L44 26L50 17L56 26L63 20L60 34Z"],
  ["Q", "M41 34L39 25Q44 30 46 25L50 20L54 25Q56 30 61 25L59 34Z"],
  ["J", CAP],
  ["C", HELMET],
  ["N", HELMET],
]);

const turned = (...parts) => svg("g", { transform: "rotate(180 50 70)" }, parts);
const bothWays = (draw) => [draw(), turned(draw())];
const frame = () =>
  svg("rect", { class: { frame: true }, x: 28, y: 13, width: 44, height: 114, rx: 3 });
const shape = (name, d) => svg("path", { class: { [name]: true }, d });

function lettering(text, x, y, size, widest) {
  const squeezed = [...text].length * size * 0.56 > widest;
  const fit = squeezed ? { textLength: widest, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg("text", { x, y, "font-size": size, ...fit }, text);
}

function pip(symbol, x, y, size) {
  if (!SHAPES.has(symbol)) return lettering(symbol, x, y + size * 0.38, size * 1.1, size * 1.2);
  return svg("path", {
    d: SHAPES.get(symbol),
    transform: `translate(${x} ${y}) scale(${size / 100})`,
  });
}

function pips(symbol, [outer, middle]) {
  const spots = [
    ...outer.flatMap((y) => [
      [36, y],
      [64, y],
    ]),
    ...middle.map((y) => [50, y]),
  ];
  const size = spots.length > 6 ? 17 : 21;
  return spots.map(([x, y]) =>
    y > 70 ? turned(pip(symbol, 100 - x, 140 - y, size)) : pip(symbol, x, y, size),
  );
}

function figure(card) {
  return svg(
    "g",
    {},
    shape(
      "hair",
      card.rank === "Q"
        ? "M41 33Q34 46 37 56H63Q66 46 59 33Z"
        : "M41 33Q36 42 39 48H61Q64 42 59 33Z",
    ),
    shape("robe", "M29 70V62Q31 54 43 51H57Q69 54 71 62V70Z"),
    shape("gold", "M39 52L50 70L61 52L57 50L50 61L43 50ZM29 67H71V70H29Z"),
    shape("skin", "M42 33H58V42Q58 52 50 53Q42 52 42 42Z"),
    card.rank === "K" && shape("hair", "M42 43Q46 49 50 46Q54 49 58 43Q58 55 50 59Q42 55 42 43Z"),
    shape("line", card.rank === "K" ? "M45 39.5h3M52 39.5h3" : "M45 40h3M52 40h3M48 47q2 1.5 4 0"),
    shape(HATS.get(card.rank) === CAP ? "robe" : "gold", HATS.get(card.rank)),
  );
}

function middle(card, numbered) {
  if (!card.symbol)
    return [frame(), pip("✦", 50, 70, 38), bothWays(() => lettering(card.rank, 50, 34, 14, 38))];
  if (!numbered) {
    if (card.rank === "A" || card.rank === "1") return pip(card.symbol, 50, 70, 46);
    if (PIPS[Number(card.rank)]) return pips(card.symbol, PIPS[Number(card.rank)]);
    if (HATS.has(card.rank)) return [frame(), bothWays(() => figure(card))];
  }
  return [
    frame(),
    lettering(card.rank, 50, 81, 32, 36),
    bothWays(() => pip(card.symbol, 50, 32, 18)),
  ];
}

function corner(card) {
  if (card.symbol)
    return svg("g", {}, lettering(card.rank, 14.5, 26, 25, 23), pip(card.symbol, 14.5, 40, 19));
  return svg(
    "g",
    {},
    [...card.rank]
      .slice(0, 6)
      .map((letter, at) => lettering(letter.toUpperCase(), 14, 20 + at * 15, 16, 22)),
  );
}

export class Deck {
  #cards;
  #faces = new Map();
  /** Those of the view being drawn. */
  standings = [];

  /** Suits that share a symbol also get their letter, so colour is never all that parts them. */
  constructor(cards) {
    const all = Object.values(cards);
    const marked = (card) =>
      all.some((other) => other.symbol === card.symbol && other.suit !== card.suit)
        ? { ...card, symbol: card.symbol + card.spelling.slice(card.rank.length) }
        : card;
    this.#cards = new Map(all.map((card) => [card.spelling, marked(card)]));
  }

  #ofSuit(suit) {
    return [...this.#cards.values()].filter((card) => card.suit === suit);
  }

  /** The suit that a card counts as, if that is not the one printed on it. */
  #countsAs(spelling) {
    const suit = this.standings.find((each) => each.card === spelling)?.suit;
    return suit && suit !== this.#cards.get(spelling).suit ? spaced(suit) : null;
  }

  face(spelling) {
    const suit = this.#countsAs(spelling);
    const badge = suit && h("span.counts-as", { title: `Counts as ${suit}` }, this.suitMark(suit));
    return [this.#printedFace(spelling), badge];
  }

  #printedFace(spelling) {
    if (!this.#faces.has(spelling)) {
      const card = this.#cards.get(spelling);
      // A suit that counts past ten, as tarot trumps do, shows numerals in place of pips.
      const numbered = this.#ofSuit(card.suit).some((each) => Number(each.rank) > 10);
      const attributes = {
        viewBox: "0 0 100 140",
        "aria-hidden": "true",
        class: { face: true, [card.colour]: true },
      };
      this.#faces.set(
        spelling,
        svg(
          "svg",
          attributes,
          middle(card, numbered),
          bothWays(() => corner(card)),
        ),
      );
    }
    return this.#faces.get(spelling).cloneNode(true);
  }

  name(spelling) {
    const { rank, suit } = this.#cards.get(spelling);
    const printed = suit ? `${rank} of ${spaced(suit)}` : rank;
    const countsAs = this.#countsAs(spelling);
    return countsAs ? `${printed}, counts as ${countsAs}` : printed;
  }

  /** A card that is only looked at; face down if its spelling is null. */
  card(spelling, attributes = {}) {
    if (spelling === null) return h("div.card", attributes, h("div.back"));
    const labels = { role: "img", "aria-label": this.name(spelling), "data-card": spelling };
    return h("div.card", { ...labels, ...attributes }, this.face(spelling));
  }

  /** The symbol of the suit that a view calls `text`. */
  suitMark(text) {
    const card = [...this.#cards.values()].find((each) => each.suit && spaced(each.suit) === text);
    const attributes = {
      viewBox: "0 0 20 20",
      "aria-hidden": "true",
      class: { mark: true, [card?.colour]: true },
    };
    return card && svg("svg", attributes, pip(card.symbol, 10, 10, 16));
  }

  /** Text in which each card and suit symbol has its colour. */
  coloured(text) {
    return text.split(/([ ,.:?])/).map((word) => {
      const card =
        word &&
        [...this.#cards.values()].find((each) => each.shown === word || each.symbol === word);
      return card ? h("b.suited", { class: { [card.colour]: true } }, word) : word;
    });
  }
}
