// The parts that every screen is made of: the top bar, errors, questions and the rule sheet.

import { Refusal } from "./api.js";
import { button, dialog, h, withCode } from "./dom.js";

/** An open dialog stays, since a table is drawn afresh when somebody joins it. */
export function showPage(title, tools, content) {
  document.title = title ? `${title} · Adut` : "Adut";
  const brand = h("a.brand", { href: "#/", "aria-label": "Adut: all games" }, h("span", "Adut"));
  document.querySelectorAll("body > :not(dialog)").forEach((element) => element.remove());
  document.body.prepend(h("header.bar", brand, title && h("h1", title), tools), content);
}

export function closeDialogs() {
  document.querySelectorAll("dialog").forEach((element) => element.remove());
}

export function showFailure(error) {
  const refused = error instanceof Refusal;
  if (!refused) reportError(error);
  showPage(
    "",
    null,
    h(
      "main.failure.paper",
      h("p", { role: "alert" }, refused ? error.message : "This page could not be shown."),
      h(
        "div.buttons",
        button("Try again", () => location.reload()),
        location.hash.length > "#/".length && h("a.button", { href: "#/" }, "Choose a game"),
      ),
    ),
  );
}

/** What only some readers want, out of the way of the others. */
export function folded(summary, ...content) {
  return h("details", h("summary", summary), content);
}

/** The sentence for a player, and folded under it the one for an author, if there is one. */
export function explained(error) {
  return [
    h("p", { role: "alert" }, error.message),
    error.detail && error.detail !== error.message && folded("Why?", withCode(error.detail)),
  ];
}

/** Ask before doing something that cannot be taken back. A refusal shows in the dialog. */
export function confirmFirst(question, content, label, action) {
  const problem = h("p.error", { role: "alert" });
  const agree = async () => {
    try {
      await action();
      element.close();
    } catch (error) {
      problem.textContent = error.message;
    }
  };
  const element = dialog(
    question,
    h(
      "div.stack",
      content,
      problem,
      h(
        "div.buttons",
        button("Cancel", () => element.close(), { autofocus: true }),
        button(label, agree, { class: { danger: true } }),
      ),
    ),
  );
}

/** The server has escaped all of the author's text. */
export function ruleSheet(html) {
  const sheet = h("div.rules");
  sheet.innerHTML = html;
  return sheet;
}

export function downloadButton(api, title, fail) {
  const download = async () => {
    const href = URL.createObjectURL(
      new Blob([await api.text("/record")], { type: "application/json" }),
    );
    h("a", { href, download: `${title}.json` }).click();
    URL.revokeObjectURL(href);
  };
  return button("Download the record", () => download().catch(fail));
}
