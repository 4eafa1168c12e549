// What the player is asked, and the buttons that answer it.

import { h } from "./dom.js";
import { phrase } from "./names.js";
import { buttonRows } from "./offers.js";
import { handLabel } from "./owners.js";
import { spaced } from "./words.js";
import { looseCards } from "./zones.js";

/** The words of a button, less the `lead` that its whole row shares. */
function label(stage, shown, lead) {
  const words = spaced(shown.slice(lead.length).trim());
  return [lead && stage.deck.suitMark(words), phrase(stage, words)];
}

/** A forbidden move has a button too, which tells the rule. */
function moveButton(stage, offer, lead) {
  const { move, rule, shown, worth } = offer;
  return h(
    "button.move",
    {
      type: "button",
      class: { hinted: move === stage.hinted, forbidden: rule },
      "data-move": !rule && move,
      "data-focus": move,
      "aria-description": rule && "not allowed now",
      onclick: (event) => (rule ? stage.controls.explain(offer) : stage.controls.play(move, event)),
    },
    label(stage, shown, lead),
    worth && h("small", worth),
  );
}

function stepButton(stage, { step, shown }, lead, isOpen) {
  return h(
    "button.move",
    {
      type: "button",
      class: { hinted: stage.hinted?.startsWith(`${step} `) },
      "data-step": step,
      "data-focus": step,
      "aria-expanded": String(isOpen),
      onclick: () => stage.controls.begin(isOpen ? step.replace(/ \S+$/, "") : step),
    },
    label(stage, shown, lead),
    "…",
  );
}

function buttonRow(stage, { lead, entries, open }) {
  const name = lead ? spaced(lead) : "Your moves";
  return h(
    "div.moves",
    { role: "group", "aria-label": name, class: { later: lead }, tabindex: -1, "data-focus": name },
    entries.map((entry) =>
      entry.step ? stepButton(stage, entry, lead, entry === open) : moveButton(stage, entry, lead),
    ),
  );
}

function buttons(stage) {
  const { selection, selecting, begun, controls } = stage;
  const { chosen, moves } = selection;
  const offers = chosen.length ? moves : stage.onButtons;
  const advice = chosen.length ? !moves.length && "Select more cards." : "Select, then confirm.";
  return [
    selecting && advice && h("p.advice", advice),
    offers.length > 0 && buttonRows(offers, begun).map((row) => buttonRow(stage, row)),
    chosen.length > 0 &&
      h("button.move.quiet", { type: "button", onclick: controls.clear }, "Clear"),
    looseCards(stage),
  ];
}

function status(stage) {
  const { view, recalled } = stage;
  if (recalled) return phrase(stage, `${recalled.winner.label} took the last trick.`);
  if (view.trick?.winner) return phrase(stage, `${view.trick.winner.label} takes the trick.`);
  if (!view.choice) return "";
  const { owner, prompt } = view.choice;
  const isDummy = !owner.seats.includes(view.player);
  if (!stage.live) {
    const who = isDummy ? `Seat ${view.player} is to play for ${owner.label}.` : null;
    return phrase(stage, who ?? `${owner.label} is to move.`);
  }
  if (isDummy) return phrase(stage, `For ${owner.label}: ${prompt || "Your move"}`);
  return [owner.hand && `${handLabel(view, owner)}: `, phrase(stage, prompt || "Your move")];
}

export function drawPrompt(stage) {
  const { live, recalled, remark } = stage;
  return h(
    "div.prompt",
    { class: { live } },
    h("p.status", status(stage)),
    recalled && h("button.move", { type: "button", onclick: stage.controls.resume }, "Go on"),
    live && !recalled && buttons(stage),
    remark && h(`p.remark.${remark.tone}`, phrase(stage, remark.text)),
  );
}
