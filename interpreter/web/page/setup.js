// Set up a table: the game's options, and who sits where.

import { gameApi, server } from "./api.js";
import { AuthorPanel, errorCount } from "./author.js";
import { h, put } from "./dom.js";
import { folded, ruleSheet, showPage } from "./layout.js";
import { playerName, setPlayerName, sitDown } from "./memory.js";
import { nameField, namesFor } from "./seating.js";
import { counted, spaced } from "./words.js";

const PLAYER_KINDS = {
  you: "You",
  person: "Another person",
  random: "Random bot",
  casual: "Casual bot",
  strong: "Strong bot",
  expert: "Expert bot",
};
const LONGEST_MENU = 30;
const WORDS = new Map([
  ["true", "yes"],
  ["false", "no"],
]);

function menu(choices, current, onchange) {
  const items = choices.map(([value, label]) =>
    h("option", { value, selected: value === current }, label),
  );
  return h("select", { onchange: (event) => onchange(event.target.value) }, items);
}

function offers({ choices }, value) {
  return choices.some((choice) =>
    Array.isArray(choice) ? choice[0] <= value && value <= choice[1] : choice === value,
  );
}

function optionField(option, current, onchange) {
  const ranges = option.choices.filter(Array.isArray);
  if (ranges.some(([low, high]) => high - low > LONGEST_MENU)) {
    const numbers = option.choices.flat().map(Number).filter(Number.isFinite);
    const optional = option.choices.includes("none");
    return h("input", {
      type: "number",
      min: Math.min(...numbers),
      max: Math.max(...numbers),
      value: current !== "none" && current,
      placeholder: optional && "none",
      required: !optional,
      onchange: (event) => onchange(event.target.value || "none"),
    });
  }
  const spelled = ([low, high]) =>
    Array.from({ length: high - low + 1 }, (_, at) => String(low + at));
  const values = [
    ...new Set(
      option.choices.flatMap((choice) => (Array.isArray(choice) ? spelled(choice) : choice)),
    ),
  ];
  if (ranges.length) values.sort((one, other) => (Number(one) || 0) - (Number(other) || 0));
  return menu(
    values.map((value) => [value, WORDS.get(value) ?? spaced(value)]),
    current,
    onchange,
  );
}

class SetupForm {
  #name;
  #forAuthor;
  #kinds = ["you"];
  #sides = [];
  #asked = 0;
  #errors = 0;
  #optionFields = h("div.fields");
  #seatFields = h("div.fields");
  #playerName = nameField(playerName());
  #seed = h("input", {
    inputmode: "numeric",
    pattern: "[0-9]{1,20}",
    placeholder: "secret",
    title: "A whole number",
  });
  #problem = h("p.error", { role: "alert" });
  #warning = h("p.error", { role: "status" });
  #start = h("button.button.primary", { disabled: true }, "Deal");
  options = {};
  sheet = h("section.paper");
  element = h(
    "form",
    { onsubmit: (event) => this.#submit(event) },
    h("div.fields", h("label", h("span", "Your name"), this.#playerName)),
    this.#optionFields,
    this.#seatFields,
    h("div.fields", h("label", h("span", "Seed", h("small", "to repeat a game")), this.#seed)),
    this.#problem,
    this.#warning,
    this.#start,
  );

  constructor(name, forAuthor) {
    [this.#name, this.#forAuthor] = [name, forAuthor];
  }

  /** Take up a new edition of the rule file, with the choices made so far that it still offers. */
  load(listing) {
    this.warn(0);
    if (listing.errors.length) return this.#settle();
    const kept = listing.options.filter((option) => offers(option, this.options[option.name]));
    this.options = Object.fromEntries(kept.map(({ name }) => [name, this.options[name]]));
    const field = (option) =>
      optionField(
        option,
        kept.includes(option) ? this.options[option.name] : option.default,
        (value) => {
          // An option left as it is follows the file, if its author changes the default.
          if (value === option.default) delete this.options[option.name];
          else this.options[option.name] = value;
          this.#settle();
        },
      );
    put(
      this.#optionFields,
      listing.options.map((option) => h("label", h("span", option.label), field(option))),
    );
    this.#settle();
  }

  /** Rules that load may still have errors that only show in play. */
  warn(errors) {
    this.#errors = errors;
    this.#drawStart();
  }

  #drawStart() {
    const risky = this.#errors > 0 && !this.#start.disabled;
    put(this.#start, risky ? "Deal anyway" : "Deal");
    put(
      this.#warning,
      risky && `These rules have ${counted(this.#errors, "error")}, so the game may break off.`,
    );
  }

  /** The seats and the rule sheet depend on the options. */
  async #settle() {
    const asked = ++this.#asked;
    const answer = await gameApi(this.#name)
      .post(`/rules?for_players=${!this.#forAuthor}`, { options: this.options })
      .catch((error) => ({ error }));
    if (asked !== this.#asked) return;
    this.#start.disabled = Boolean(answer.error);
    this.#drawStart();
    put(this.#problem, answer.error?.message);
    if (answer.error) return;
    put(this.sheet, ruleSheet(answer.html));
    this.#sides = answer.sides;
    this.#kinds = answer.sides.flat().map((_, seat) => this.#kinds[seat] ?? "strong");
    if (!this.#kinds.includes("you")) this.#kinds[0] = "you";
    this.#drawSeats();
  }

  /** You sit in exactly one seat, so taking another is a swap. */
  #seat(seat, kind) {
    const kinds = this.#kinds;
    const mine = kinds.indexOf("you");
    if (kind === "you") kinds[mine] = kinds[seat];
    else if (seat === mine) kinds[(seat + 1) % kinds.length] = "you";
    kinds[seat] = kinds.length > 1 ? kind : "you";
    this.#seatFields.querySelectorAll("select").forEach((select, at) => (select.value = kinds[at]));
  }

  #drawSeats() {
    const choices = Object.entries(PLAYER_KINDS);
    const field = (kind, seat) => {
      const partners = this.#sides
        .find((side) => side.includes(seat))
        .filter((each) => each !== seat);
      const name = h(
        "span",
        `Seat ${seat}`,
        partners.length > 0 && h("small", `with seat ${partners.join(" and ")}`),
      );
      return h(
        "label",
        name,
        menu(choices, kind, (value) => this.#seat(seat, value)),
      );
    };
    put(this.#seatFields, this.#kinds.map(field));
  }

  async #submit(event) {
    event.preventDefault();
    this.#start.disabled = true;
    await this.#settle();
    const seats = this.#kinds.map((kind) => (kind === "you" ? "person" : kind));
    const [host, name] = [this.#kinds.indexOf("you"), this.#playerName.value.trim()];
    const names = namesFor(seats, host, name);
    const wanted = { game: this.#name, options: this.options, seats, names, host };
    try {
      this.#start.disabled = true;
      sitDown(await server.post("tables", { ...wanted, seed: this.#seed.value || null }));
      setPlayerName(name);
    } catch (error) {
      put(this.#problem, error.message);
      this.#start.disabled = false;
    }
  }
}

export async function showSetup(signal, name) {
  const api = gameApi(name);
  const { title, own } = await api.get("", signal);
  const form = new SetupForm(name, own);
  const author = new AuthorPanel(name, () => api.post("/playtests", { options: form.options }));
  const authorTab = folded(h("h2", "Author"), author.element);
  authorTab.open = own;
  const forms = h(
    "div",
    h("section.paper", h("h2", "A new table"), form.element),
    h("section.paper", authorTab),
  );
  showPage(title, null, h("main.setup", forms, form.sheet));
  const saved = (listing) => {
    put(document.querySelector(".bar h1"), listing.title);
    form.load(listing);
  };
  const checked = (_, problems) => {
    const errors = errorCount(problems);
    form.warn(errors);
    authorTab.open ||= errors > 0;
  };
  author.follow(signal, { saved, checked });
}
