// The lobby's list of tables to go back to.

import { adminApi } from "./api.js";
import { company, outcome, savedAt } from "./describe.js";
import { button, dialog, h, put, sleep } from "./dom.js";
import { linkField } from "./invite.js";
import { confirmFirst, folded } from "./layout.js";
import { adminKey, forget, seatLink, seats } from "./memory.js";
import { givenName } from "./names.js";

const SHOWN_AT_FIRST = 6;
const LONGEST_DELAY = 1000; // the server replays each game that has changed, to tell of it

/** The reader's seat, unless there is no telling which is theirs and which an opponent's.
 *  A host who has tried a guest's link holds two. */
function ownSeat({ host, held, tokens }) {
  const candidates = Object.keys(Object.keys(held).length ? held : tokens).map(Number);
  return host in held ? host : candidates.length === 1 ? candidates[0] : undefined;
}

function chooseSeat({ table, host, held, tokens, game }) {
  const link = ([seat, token]) =>
    h(
      "a.button",
      { href: seatLink(table, token) },
      givenName(game, seat),
      Number(seat) === host && ", the host",
    );
  dialog(
    "Which seat is yours?",
    h(
      "div.stack",
      h("p", "You will see that seat's cards. The host has the links for the others."),
      Object.entries({ ...tokens, ...held }).map(link),
    ),
  );
}

export class SavedTables {
  #admin = false;
  #drawn;
  element = h("div", h("p.unlisted", "Looking for your tables…"));

  /** If the answer is slow, the lobby is shown without it, and it is drawn when it comes. */
  refresh() {
    const held = seats().map(({ table, token }) => ({ table, token }));
    const fail = (error) => {
      this.#drawn = null;
      put(this.element, h("p.unlisted", `Your tables cannot be listed. ${error.message}`));
    };
    const drawn = adminApi(adminKey())
      .post("saved", { seats: held })
      .then((answer) => this.#draw(answer), fail);
    return Promise.race([drawn, sleep(LONGEST_DELAY)]);
  }

  #draw(answer) {
    const text = JSON.stringify(answer);
    if (text === this.#drawn) return;
    this.#drawn = text;
    const { admin, more, tables } = answer;
    this.#admin = admin;
    const list = (some) =>
      h(
        "div.tables",
        some.map((each) => this.#tile(each)),
      );
    const foldedList = (title, some) =>
      some.length > 0 && folded(`${title} (${some.length})`, list(some));
    const going = tables.filter(({ game }) => game && !game.finished);
    put(
      this.element,
      tables.length > 0 &&
        h(
          "section",
          h("h2", "Your tables"),
          list(going.slice(0, SHOWN_AT_FIRST)),
          foldedList("More games in progress", going.slice(SHOWN_AT_FIRST)),
          foldedList(
            "Finished games",
            tables.filter(({ game }) => game?.finished),
          ),
          foldedList(
            "Damaged tables",
            tables.filter(({ game }) => !game),
          ),
        ),
      more &&
        h(
          "p.unlisted",
          "Do you run this server? To find all your saved tables, open “Your own link”, which it printed when it started.",
        ),
    );
  }

  #tile(saved) {
    const { table, game } = saved;
    const seat = ownSeat(saved);
    const token = saved.held[seat] ?? saved.tokens[seat];
    const title = game?.title ?? `Table ${table}`;
    const lines = () => [
      h("b", title),
      game && h("span", company(game, seat)),
      h("small", game ? `${outcome(game, seat)} · ${savedAt(game)}` : "Its save cannot be read."),
    ];
    const way = !game
      ? h("div", lines())
      : token
        ? h("a", { href: seatLink(table, token) }, lines())
        : h("button", { type: "button", onclick: () => chooseSeat(saved) }, lines());
    const verb = this.#admin ? "Delete" : "Forget";
    const remove = () =>
      confirmFirst(
        `${verb} this table?`,
        [h("div.earlier", lines()), this.#consequences(table, token)],
        verb,
        () => this.#remove(table),
      );
    const about = { "aria-label": `${verb} this table of ${title}`, title: `${verb} this table` };
    return h("div.saved", way, button("×", remove, about));
  }

  #consequences(table, token) {
    if (this.#admin)
      return h("p", "Every game at it is deleted for good, and its links stop working.");
    return [
      h("p", "It leaves this list, but stays on the server. To come back, you need its link."),
      token && linkField("Your seat", table, token),
    ];
  }

  async #remove(table) {
    if (this.#admin) await adminApi(adminKey()).delete(`tables/${table}`);
    forget(table);
    await this.refresh();
  }
}
