// What the page calls the players. Views know only seats: "Seat 1", "Seats 0 and 2".

import { listed } from "./words.js";

// The seats; a possessive; and the rest of the sentence up to the next seat or stop.
const MENTION =
  /\b(?:Seat (\d+)|Seats (\d+(?:, \d+)* and \d+))\b('s)?((?:(?!\bSeats? \d)[^.!?:;])*)/g;
const IRREGULAR = new Map(Object.entries({ is: "are", was: "were", has: "have", does: "do" }));
const FIRST_VERB = /^( (?:\w+ly |now |also |still |then |again |always )?)([a-z]+s)\b/;
const LATER_VERB = /(, (?:and|but) )(is|was|has|does|[a-z]+s(?= (?:\d|the |an? |it\b)))\b/g;

/** Nobody is "You" when a finished game is looked through. */
export const isYou = (setup, seat) => seat === setup.seat && !setup.reviewing && !setup.spectator;

/** Of a table's setup or a game's summary. */
export const givenName = ({ players }, seat) => players[seat].name ?? `Seat ${seat}`;

export const seatName = (setup, seat) => (isYou(setup, seat) ? "You" : givenName(setup, seat));

export function sideName(setup, seats) {
  const youFirst = seats.toSorted((one, other) => isYou(setup, other) - isYou(setup, one));
  return listed(youFirst.map((seat) => seatName(setup, seat)));
}

/** "plays" as "play". */
function afterYou(verb) {
  if (IRREGULAR.has(verb)) return IRREGULAR.get(verb);
  if (/..ies$/.test(verb)) return `${verb.slice(0, -3)}y`;
  return /(ss|us)$/.test(verb) ? verb : verb.replace(/(?<=ch|sh|ss|x|zz|o)es$|s$/, "");
}

/** A view's text with names for seats, and with the verbs that "You" takes. */
export function personal(setup, text) {
  return text.replace(MENTION, (whole, seat, several, possessive = "", rest, at) => {
    const seats = (seat ?? several).match(/\d+/g).map(Number);
    if (seats.some((each) => each >= setup.seats.length)) return whole;
    const name = sideName(setup, seats);
    if (!seats.some((each) => isYou(setup, each))) return name + possessive + rest;
    const before = text.slice(0, at);
    const opens = /(^|[.!?:] )$/.test(before);
    const you = opens ? name : `you${name.slice(3)}`;
    if (several) return you + possessive + rest;
    if (possessive) return `${you}r${rest}`;
    const isSubject = opens || /(,|\b(?:and|but|so|as|because|since|if|when)) $/.test(before);
    const agree = (_, lead, verb) => lead + afterYou(verb);
    return you + (isSubject ? rest.replace(FIRST_VERB, agree).replace(LATER_VERB, agree) : rest);
  });
}

/** A view's text as it is drawn: with names, and with each card in its colour. */
export const phrase = ({ setup, deck }, text) => deck.coloured(personal(setup, text));

/** A move as a view would show it: `lay 5S 5H` as "lay 5♠ 5♥". */
export function shownMove({ shown, cards }, move) {
  if (Object.hasOwn(shown, move)) return shown[move];
  return move.replace(/\S+/g, (word) => (Object.hasOwn(cards, word) ? cards[word].shown : word));
}
