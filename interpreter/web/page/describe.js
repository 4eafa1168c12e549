// A game at a table in a few words, for the lobby and for the table's list of games.

import { givenName } from "./names.js";
import { listed } from "./words.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Who plays. `mine` is the reader's seat, if they have one. */
export function company({ players, spectator }, mine) {
  const describe = ({ name, description }, seat) => {
    const bot = /bot$/i.test(description) && description.toLowerCase();
    return bot && !name ? description : givenName({ players }, seat) + (bot ? ` (${bot})` : "");
  };
  const everybody = players.map(describe);
  if (spectator || mine === undefined) return listed(everybody);
  const others = everybody.filter((_, seat) => seat !== mine);
  return `You in seat ${mine}${others.length ? `, with ${listed(others)}` : ""}`;
}

/** How it ended, or how far it got. */
export function outcome({ players, spectator, finished, winners, deal }, mine) {
  if (!finished) return `Deal ${deal}`;
  if (!winners.length || winners.length === players.length) return "Finished";
  const name = (seat) => (seat === mine && !spectator ? "You" : givenName({ players }, seat));
  return `${listed(winners.map(name))} won`;
}

export const savedAt = (game) => WHEN.format(new Date(game.saved));
