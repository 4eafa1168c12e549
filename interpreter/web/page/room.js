// The frame around the felt: the top bar, the score sheet, and the tabs beside the table.

import { button, h, put } from "./dom.js";
import { drawFelt } from "./felt.js";
import { fitToWindow } from "./fit.js";
import { ruleSheet, showPage } from "./layout.js";
import { Log } from "./log.js";
import { scoreSheet } from "./scores.js";
import { spaced } from "./words.js";

const SPOKEN_LINES = 5;
let lastTab = "Log"; // it stays open through an undo or a new game

export class Room {
  felt = h("main.felt");
  notice = h("div.notice");
  #progress = h("span.progress");
  #scores = h("div.sheet", { tabindex: 0, role: "region", "aria-label": "Score sheet" });
  #log = new Log();
  #spoken = h("div.unseen", { "aria-live": "polite" });
  #tabs = h("div.tabs");
  #pane = h("div.pane");
  #panes;

  /** `panes` are more tabs, by title. */
  constructor(api, title, tools, panes = {}) {
    let rules;
    const showRules = async () =>
      (rules ??= ruleSheet((await api.get("/rules?for_players=true")).html));
    this.#panes = { Log: () => this.#log.element, Rules: showRules, ...panes };
    const aside = h("aside.paper", this.#scores, this.#tabs, this.#pane);
    const room = h("div.room", h("div.floor", this.notice, this.felt), aside, this.#spoken);
    showPage(title, [this.#progress, h("div.tools", tools)], room);
    window.onresize = () => fitToWindow(this.felt);
    this.openTab(lastTab in this.#panes ? lastTab : "Log");
  }

  async openTab(title) {
    lastTab = title;
    const tab = (name) =>
      button(name, () => this.openTab(name), { "aria-pressed": String(name === title) });
    const hadFocus = this.#tabs.contains(document.activeElement);
    put(this.#tabs, Object.keys(this.#panes).map(tab));
    if (hadFocus) this.#tabs.querySelector("[aria-pressed=true]").focus();
    const content = await Promise.resolve(this.#panes[title]()).catch((error) =>
      h("p.error", error.message),
    );
    if (title !== lastTab) return;
    put(this.#pane, content);
    this.#pane.scrollTop = 0;
    this.#pane.tabIndex = title === "Log" ? -1 : 0;
  }

  async showRules(phase) {
    await this.openTab("Rules");
    const heading = this.#pane.querySelector(`[data-part="phase ${CSS.escape(phase)}"]`);
    (heading ?? this.#pane).scrollIntoView();
  }

  draw(stage) {
    const { view } = stage;
    drawFelt(this.felt, stage);
    put(this.#progress, `Deal ${view.deal}`, view.phase && ` · ${spaced(view.phase)}`);
    put(this.#scores, scoreSheet(stage)).scrollTop = this.#scores.scrollHeight;
    const news = this.#log.draw(stage).slice(-SPOKEN_LINES);
    const remark = this.felt.querySelector(".remark");
    const spoken = remark ? [remark] : [...news, this.felt.querySelector(".status")];
    put(this.#spoken, spoken.map((line) => line.textContent).join(" "));
  }
}
