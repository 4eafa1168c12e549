// A seat at a table: follow the game, and send what the player does.

import { tableApi } from "./api.js";
import { Deck } from "./cards.js";
import { TableControls } from "./controls.js";
import { button, h, PRIMARY, sleep } from "./dom.js";
import { offerFocus, onKeys, stepFocus } from "./keys.js";
import { pace, PACES, setPace } from "./memory.js";
import { MoveQueue } from "./moves.js";
import { shownMove } from "./names.js";
import { sameOwner } from "./owners.js";
import { Playback, pressOver } from "./playback.js";
import { Room } from "./room.js";
import { isMove, thisDeal } from "./scenes.js";
import { Selection } from "./selection.js";
import { dealPanel, resultPanel } from "./summary.js";
import { spaced } from "./words.js";

const RETRY_AFTER = 1500;
// Where the focus goes, so that an Enter out of habit plays a card and never picks among buttons.
const HABITUAL = [
  ".card:is([data-move], [data-step])",
  ".move:only-child",
  ".moves",
  ".closing > .primary",
];

export async function showPlay(signal, table, token) {
  const api = tableApi(table, token);
  let play;
  while (!signal.aborted) {
    // A browser has few connections to one server, so only a tab in sight keeps one waiting.
    const hiding = new AbortController();
    document.addEventListener("visibilitychange", () => hiding.abort(), { signal: hiding.signal });
    const query = play ? `?after=${play.version}&wait=${!document.hidden && !play.trouble}` : "";
    try {
      const update = await api.get(query, AbortSignal.any([signal, hiding.signal]));
      if (update.setup) {
        play?.leave();
        play = new Play(signal, api, { table, token }, update.setup, update.frames.shift());
      }
      play.receive(update);
    } catch (error) {
      if (hiding.signal.aborted) continue;
      if (!play || !(error.status === 0 || error.status >= 500)) throw error;
      play.receive({
        frames: [],
        trouble: `${error.message} The game is saved, and goes on when it is back.`,
      });
    } finally {
      hiding.abort();
    }
    if (document.hidden || play.trouble) await sleep(RETRY_AFTER);
  }
}

function paceMenu() {
  const choices = Object.keys(PACES).map((name) =>
    h("option", { selected: name === pace() }, name),
  );
  return h(
    "select",
    { "aria-label": "Pace", title: "Pace", onchange: (event) => setPace(event.target.value) },
    choices,
  );
}

/** One game as one seat sees it. An undo or a new game makes a new one. */
class Play {
  #leaving = new AbortController();
  #api;
  #link;
  #controls;
  #setup;
  #deck;
  #playback;
  #room;
  #moves = new MoveQueue((move) =>
    this.#send("/moves", { move, version: this.#playback.frame.version }),
  );
  #overlay = {}; // a remark or a hint, until the next scene; or the recalled trick
  #selection = new Selection();
  #toggling = Promise.resolve(); // each click waits for the server's answer to the last
  #begun = ""; // the first words of a move of several things
  #tools = {
    last: button("Last trick", () => this.#recall(), { title: "Key: L" }),
    hint: button("Hint", () => this.#hint(), { title: "Key: H" }),
    undo: button("Undo", () => this.#send("/undo"), { title: "Key: U" }),
  };
  trouble = null;

  constructor(outer, api, link, setup, frame) {
    const signal = AbortSignal.any([outer, this.#leaving.signal]);
    [this.#api, this.#link, this.#setup, this.#deck] = [api, link, setup, new Deck(setup.cards)];
    this.#playback = new Playback(setup.seat, frame, () => this.#showScene());
    signal.addEventListener("abort", () => this.#playback.stop());

    this.#controls = new TableControls(signal, link, setup, frame);
    this.#tools.undo.hidden = !this.#alone;
    this.#tools.last.hidden = !frame.view.zones.some((zone) => zone.role === "trick");
    const tools = [Object.values(this.#tools), this.#controls.tools, paceMenu()];
    this.#room = new Room(api, frame.view.title, tools, this.#controls.panes);
    this.#controls.attach(this.#room);

    const { felt } = this.#room;
    felt.addEventListener("click", () => {
      if (this.#playback.scene.kind === "trick") this.#playback.hurry();
    });
    onKeys(signal, {
      ArrowLeft: () => stepFocus(felt, -1),
      ArrowRight: () => stepFocus(felt, 1),
      Escape: () => this.#clear(),
      h: () => this.#tools.hint.click(),
      l: () => this.#tools.last.click(),
      u: () => this.#tools.undo.click(),
    });
    this.#playback.add([this.#missedSummary(frame) ? frame : { ...frame, pauses: [] }]);
  }

  get version() {
    return this.#playback.latest.version;
  }

  get #alone() {
    return this.#setup.seats.filter((kind) => kind === "person").length === 1;
  }

  get #inTurn() {
    return this.#playback.scene.view.player === this.#setup.seat;
  }

  leave() {
    this.#leaving.abort();
  }

  receive({ frames, trouble }) {
    this.#controls.update(frames.at(-1) ?? this.#playback.latest, trouble);
    this.#playback.add(frames);
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#show(this.#overlay);
  }

  /** Where this tab notes the deal that it shows, which outlasts a reload. */
  get #dealKey() {
    return `adut.deal.${this.#link.token}.${this.#setup.round}`;
  }

  /** Whether the last deal's end is still news: this tab has not gone on, nor the seat moved. */
  #missedSummary({ view }) {
    const hasMoved = thisDeal(view.events).some((event) => isMove(event, this.#setup.seat));
    return !view.result && !hasMoved && Number(sessionStorage[this.#dealKey]) !== view.deal;
  }

  #showScene() {
    const { scene } = this.#playback;
    sessionStorage[this.#dealKey] = scene.view.deal;
    this.#moves.advance(scene.view.choice);
    this.#clear();
  }

  #clear() {
    [this.#selection, this.#begun] = [new Selection(), ""];
    this.#show({});
  }

  #begin(words) {
    this.#begun = words;
    this.#show({ hinted: this.#overlay.hinted });
  }

  #toggle(id, card) {
    const { scene, frame } = this.#playback;
    const lookUp = (cards) => this.#api.post("/selection", { version: frame.version, cards });
    const isStale = () => scene !== this.#playback.scene || this.#moves.busy;
    const toggle = async () => {
      if (isStale()) return;
      const selection = await this.#selection.toggled(scene.view.choice, id, card, lookUp);
      await pressOver();
      if (isStale()) return;
      if (!selection) return this.#complain({ message: "It makes no move with those selected." });
      this.#selection = selection;
      this.#begin("");
    };
    this.#toggling = this.#toggling.then(toggle).catch((error) => this.#complain(error));
  }

  #show(overlay) {
    if (this.#leaving.signal.aborted) return;
    this.#overlay = overlay;
    this.#playback.held = Boolean(overlay.recalled);
    const { scene, log, latest } = this.#playback;
    const controls = {
      play: (move, click) => this.#play(move, click),
      ask: (zone, card) => this.#ask(zone, card),
      explain: (forbidden) => this.#explain(forbidden),
      toggle: (id, card) => this.#toggle(id, card),
      begin: (words) => this.#begin(words),
      clear: () => this.#clear(),
      resume: () => this.#show({}),
    };
    const stage = {
      ...scene,
      ...overlay,
      log,
      setup: this.#setup,
      deck: this.#deck,
      controls,
      live: this.#inTurn,
      selection: this.#selection,
      begun: this.#begun,
      showRules: (phase) => this.#room.showRules(phase),
    };
    this.#room.draw({ ...stage, panel: this.#panel(stage) });
    this.#room.felt.dataset.version = this.#playback.frame.version;
    this.#tools.last.disabled = !scene.view.last_trick;
    this.#tools.last.setAttribute("aria-pressed", String(Boolean(overlay.recalled)));
    this.#tools.hint.disabled = !this.#inTurn || this.#moves.busy;
    this.#tools.undo.disabled = !latest.can_undo;
    offerFocus(this.#room.felt, [...this.#focusFirst(overlay), ...HABITUAL]);
  }

  #focusFirst({ hinted, remark }) {
    const { chosen, addable } = this.#selection;
    const stay = "[data-focus]:focus";
    if (this.#begun) return [".later"];
    if (chosen.length) return addable.length ? [stay] : [".move:only-child", ".moves"];
    return hinted ? [".hinted"] : remark ? [stay] : [];
  }

  #panel(stage) {
    if (stage.kind === "deal")
      return dealPanel(
        stage,
        button("Next deal", () => this.#playback.hurry(), PRIMARY),
      );
    if (!stage.view.result) return null;
    return resultPanel(stage, this.#controls.resultActions());
  }

  #complain({ message }) {
    this.#show({ remark: { tone: "refusal", text: message } });
  }

  #explain({ shown, text }) {
    const rule = /[.!?]$/.test(text) ? text : `${text}.`;
    const move = spaced(shown.replace(/ and$/, "")); // a pick that others follow
    this.#complain({ message: `Not ${move} now. ${rule}` });
  }

  async #send(path, body = {}) {
    try {
      return await this.#api.post(path, { version: this.version, ...body });
    } catch (error) {
      this.#moves.advance(null);
      this.#complain(error);
    }
  }

  #play(move, click) {
    if (this.#overlay.recalled) this.#show({});
    if (this.#inTurn) this.#moves.choose(this.#playback.scene.view.choice, move, click);
  }

  /** A card that is not raised was chosen: say why it cannot be played. */
  #ask(zone, card) {
    const { choice } = this.#playback.scene.view;
    if (!choice || this.#moves.busy) return;
    if (!this.#inTurn) return this.#complain({ message: "It is not your turn." });
    const isDummy = !choice.owner.seats.includes(this.#setup.seat);
    if ((choice.owner.hand || isDummy) && !sameOwner(choice.owner, zone.owner))
      return this.#complain({ message: `${choice.owner.label} is in turn, not this hand.` });
    const forbidden = choice.forbidden.find((move) => move.card === card);
    if (forbidden) return this.#explain(forbidden);
    const hasButtons = this.#room.felt.querySelector(".moves");
    this.#complain({ message: `Choose ${hasButtons ? "one of the buttons" : "a raised card"}.` });
  }

  async #hint() {
    const { scene } = this.#playback;
    this.#show({ remark: { tone: "advice", text: "Thinking…" } });
    const advice = await this.#send("/hint");
    if (!advice || scene !== this.#playback.scene) return;
    const shown = (move) =>
      scene.view.choice.offers.find((offer) => offer.move === move)?.shown ??
      shownMove(this.#setup, move);
    const [best, ...others] = advice.moves.map(shown).map(spaced);
    const text = `Hint: ${best}.${others.length ? ` Next best: ${others.join(", ")}.` : ""}`;
    this.#show({ hinted: advice.moves[0], remark: { tone: "advice", text } });
  }

  #recall() {
    this.#show(this.#overlay.recalled ? {} : { recalled: this.#playback.scene.view.last_trick });
  }
}
