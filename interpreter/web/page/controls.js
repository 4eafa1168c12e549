// What belongs to the table and not to the game on it: names, invitations, new and earlier games,
// and news of the rule file.

import { tableApi } from "./api.js";
import { AuthorPanel, drawDiagnostic, errorCount } from "./author.js";
import { outcome, savedAt } from "./describe.js";
import { button, dialog, h, PRIMARY, put } from "./dom.js";
import { showInvitations } from "./invite.js";
import { closeDialogs, confirmFirst, downloadButton, folded } from "./layout.js";
import { playerName, recall, remember, reviewLink, setPlayerName } from "./memory.js";
import { givenName } from "./names.js";
import { nameField } from "./seating.js";
import { counted, listed } from "./words.js";

export class TableControls {
  #signal;
  #link;
  #api;
  #setup;
  #latest;
  #room;
  #author;
  #trouble = null;
  #refusal = null; // why the last thing asked for here was not done
  #savedRules = null; // the rule file's edition and errors, if it is not this game's
  tools;
  panes = {};

  constructor(signal, link, setup, frame) {
    [this.#signal, this.#link, this.#setup, this.#latest] = [signal, link, setup, frame];
    this.#api = tableApi(link.table, link.token);
    if (setup.game && this.#hosting) {
      this.#author = new AuthorPanel(setup.game, () => this.#api.post("/playtests"));
      this.panes.Author = () => this.#author.element;
    }
    this.tools = [
      this.#hosting && this.#withGuests && button("Invite", () => this.#invite()),
      !setup.spectator && button("Table", () => this.#showTable()),
    ];
  }

  get #hosting() {
    return this.#setup.seat === this.#setup.host;
  }

  get #withGuests() {
    const { seats, spectator } = this.#setup;
    return !spectator && seats.filter((kind) => kind === "person").length > 1;
  }

  get #hostName() {
    return this.#setup.players[this.#setup.host].name ?? "The host";
  }

  /** Call it once the room is on the page. */
  attach(room) {
    this.#room = room;
    this.#author?.follow(this.#signal, {
      saved: () => this.#follow(null),
      checked: (listing, problems) => this.#checked(listing, problems),
    });
    const { round, edition, players, seat } = this.#setup;
    const before = recall(this.#link.token) ?? {};
    remember({ ...this.#link, invited: true, round, edition });
    if (this.#hosting) {
      if (this.#withGuests && before.invited === false) this.#invite();
    } else if (before.round < round) this.#tellOfNewGame(before).catch(this.#complain);
    else if (!before.round && !players[seat].name) this.#askName();
  }

  update(latest, trouble) {
    [this.#latest, this.#trouble] = [latest, trouble];
    this.#drawNotice();
  }

  /** What goes under the result of a game. */
  resultActions() {
    const { fault, view } = this.#latest;
    const { edition, spectator, round } = this.#setup;
    const again = () => this.#restart(edition, false).catch(this.#complain);
    return [
      fault.length > 0 && h("div.whole-row", folded("For the author", fault.map(drawDiagnostic))),
      !this.#hosting && h("small.whole-row", `${this.#hostName} can start another game.`),
      h(
        "div.actions",
        this.#hosting &&
          !fault.length &&
          button(spectator ? "Play this game" : "Play again", again, PRIMARY),
        this.#lookBack(round, view.title),
      ),
    ];
  }

  #lookBack(round, title) {
    const { table, token } = this.#link;
    return [
      h("a.button", { href: reviewLink(table, token, round) }, "Step through it"),
      downloadButton(tableApi(table, token, round), title, this.#complain),
    ];
  }

  #complain = (error) => {
    this.#refusal = error.message;
    this.#drawNotice();
  };

  #invite() {
    this.#api
      .get("/invitations", this.#signal)
      .then((seated) => showInvitations(seated, this.#setup.players), this.#complain);
  }

  #nameForm(name, label, done) {
    const field = nameField(name);
    const problem = h("p.error", { role: "alert" });
    const submit = async (event) => {
      event.preventDefault();
      try {
        await this.#api.post("/name", { name: field.value });
        setPlayerName(field.value.trim());
        done();
      } catch (error) {
        put(problem, error.message);
      }
    };
    return h(
      "form",
      { onsubmit: submit },
      h("div.invitation", h("label", "Your name", field), h("button.button", PRIMARY, label)),
      problem,
    );
  }

  #askName() {
    const element = dialog(`${this.#hostName} invites you to ${this.#latest.view.title}`, [
      this.#nameForm(playerName(), "Join", () => element.close()),
    ]);
    element.querySelector("input").select();
    element.querySelector("input").focus();
  }

  async #showTable() {
    const { players, seat, round } = this.#setup;
    const games = h("div.stack");
    const element = dialog("Table", [
      this.#nameForm(players[seat].name ?? "", "Save", () => element.close()),
      games,
    ]);
    if (round > 1)
      put(games, h("h3", "Earlier games"), await this.#earlierGames(1).catch(this.#complain));
  }

  /** From that round on, the latest first. */
  async #earlierGames(from) {
    const { round, seat } = this.#setup;
    const line = (game) =>
      h(
        "div.earlier",
        h("b", `Game ${game.round}: ${game.title}`),
        h(
          "small",
          game.finished ? outcome(game, seat) : `Left unfinished in deal ${game.deal}`,
          ` · ${savedAt(game)}`,
        ),
        game.finished && h("div.buttons", this.#lookBack(game.round, game.title)),
      );
    const games = await this.#api.get("/rounds", this.#signal);
    return games
      .filter((game) => from <= game.round && game.round < round)
      .reverse()
      .map(line);
  }

  async #tellOfNewGame(before) {
    const games = await this.#earlierGames(before.round);
    closeDialogs();
    const changed = before.edition !== this.#setup.edition;
    const element = dialog(
      `${this.#hostName} has started a new game`,
      h(
        "div.stack",
        changed && h("p", "The rules have changed. You can read them under “Rules”."),
        games,
        button("Go to the new game", () => element.close(), { ...PRIMARY, autofocus: true }),
      ),
    );
  }

  #restart(edition, sameSeed) {
    const { version } = this.#latest;
    return this.#api.post("/restart", { version, edition, same_seed: sameSeed });
  }

  #takeUpSavedRules(sameSeed) {
    const { edition } = this.#savedRules;
    const restart = () => this.#restart(edition, sameSeed);
    if (!this.#withGuests || this.#latest.view.result) return restart().catch(this.#complain);
    const { seats, host } = this.#setup;
    const guests = seats.flatMap((kind, seat) =>
      kind === "person" && seat !== host ? givenName(this.#setup, seat) : [],
    );
    const warning = h("p", `It is not over, and it ends for ${listed(guests)} too.`);
    confirmFirst("End this game?", warning, "End it and start anew", restart);
  }

  #checked({ edition }, problems) {
    if (edition === this.#setup.edition) return;
    const errors = errorCount(problems);
    if (problems.length) this.#room.openTab("Author");
    this.#follow({ edition, errors });
  }

  #follow(savedRules) {
    [this.#savedRules, this.#refusal] = [savedRules, null];
    this.#drawNotice();
  }

  #rulesNotice() {
    const { errors } = this.#savedRules;
    const over = Boolean(this.#latest.view.result);
    // Once a game between people is over, its cards are no secret.
    const sameSeed = !this.#withGuests || !over;
    const offer = `New game with the new rules${sameSeed ? ", same seed" : ""}`;
    return h(
      "p",
      { role: "status", class: { bad: errors } },
      errors ? `The saved rules have ${counted(errors, "error")}. ` : "The rules have changed. ",
      over && !this.#latest.fault.length
        ? "“Play again” keeps the rules that this game began with."
        : "This game keeps the rules it began with.",
      !errors && button(offer, () => this.#takeUpSavedRules(sameSeed), PRIMARY),
    );
  }

  #drawNotice() {
    const parts = [
      this.#trouble && h("p.bad", { role: "alert" }, this.#trouble),
      this.#refusal &&
        h(
          "p.bad",
          { role: "alert" },
          this.#refusal,
          button("Dismiss", () => this.#follow(this.#savedRules)),
        ),
      this.#savedRules && this.#rulesNotice(),
    ];
    const { notice } = this.#room;
    if (h("div", parts).textContent !== notice.textContent) put(notice, parts);
  }
}
