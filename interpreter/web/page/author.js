// For whoever is writing the rules: follow the file as it is saved, check it, and playtest it.

import { gameApi } from "./api.js";
import { button, dialog, h, put, sleep, withCode } from "./dom.js";
import { counted } from "./words.js";

const LOOK_EVERY = 700;

export const errorCount = (problems) => problems.filter((each) => each.severity === "error").length;

function excerpt(place) {
  const letters = [...place.source_line];
  const [from, to] = [place.column - 1, place.column - 1 + place.length];
  const part = (start, end) => letters.slice(start, end).join("");
  return [
    h("small", `${place.file}, line ${place.line}`),
    place.source_line &&
      h("pre", part(0, from).trimStart(), h("mark", part(from, to) || " "), part(to)),
  ];
}

export function drawDiagnostic(problem) {
  return h(
    "div.diagnostic",
    { "data-severity": problem.severity },
    h("p", h("b", `${problem.severity}: `), withCode(problem.message)),
    excerpt(problem),
    problem.remedy && h("p.remedy", withCode(problem.remedy)),
    problem.related.map((place) => [h("p", withCode(place.message)), excerpt(place)]),
  );
}

function drawUnproved(claim, { sampled, unproved }) {
  return h(
    "details.unproved",
    h("summary", `${sampled.includes(claim) ? "Only sampled" : "Not proved"}: ${claim}`),
    unproved[claim].map((place) => [h("p", withCode(place.message)), excerpt(place)]),
  );
}

export class AuthorPanel {
  #api;
  #findings = h("div.findings");
  #outcome = h("p", { role: "status" });
  #run = button("Run a playtest", () => this.#playtest());
  #about = h("p.hint");
  #requestPlaytest;
  element = h("div.author", this.#findings, this.#run, this.#about, this.#outcome);

  constructor(name, requestPlaytest) {
    this.#api = gameApi(name);
    this.#requestPlaytest = requestPlaytest;
  }

  /** At first and after each save, calls `saved(listing)` and then `checked(listing, problems)`. */
  async follow(signal, { saved, checked }) {
    let edition;
    while (!signal.aborted) {
      try {
        const listing = await this.#api.get("", signal);
        if (listing.edition !== edition) {
          if (!this.#run.disabled) put(this.#outcome);
          saved?.(listing);
          // A bundled game is checked only once it is edited.
          const problems = await this.#check(listing, listing.own || edition !== undefined, signal);
          edition = listing.edition;
          checked?.(listing, problems);
        }
      } catch (error) {
        if (error.status === 404) {
          edition = null;
          put(this.#findings, h("p", "This game's rule file is no longer served."));
        }
      }
      do await sleep(LOOK_EVERY);
      while (document.hidden && !signal.aborted);
    }
  }

  async #check(listing, wanted, signal) {
    const beside = listing.base ? `, beside those of ${listing.base}` : "";
    put(this.#about, `Bots play the saved rules at random, and you get the charts${beside}.`);
    if (!wanted && !listing.errors.length) return listing.errors;
    put(this.#findings, h("p.hint", "Checking the rules…"));
    const problems = await this.#api.get("/diagnostics", signal);
    const passes = errorCount(problems) === 0;
    const claims = passes ? await this.#api.get("/claims", signal) : { unproved: {} };
    const unproved = Object.keys(claims.unproved);
    const doubt = unproved.length ? `, ${counted(unproved.length, "claim")} not proved` : "";
    const verdict = problems.length ? counted(problems.length, "problem") : "No problems";
    put(
      this.#findings,
      h("p.verdict", `${verdict} found${doubt}. The file is checked whenever you save it.`),
      problems.map(drawDiagnostic),
      unproved.map((claim) => drawUnproved(claim, claims)),
    );
    return problems;
  }

  async #playtest() {
    this.#run.disabled = true;
    put(this.#outcome, "Playing…");
    try {
      const { page } = await this.#requestPlaytest();
      put(this.#outcome);
      dialog("Playtest", h("iframe", { src: page, sandbox: true, title: "Playtest charts" }), {
        class: { wide: true },
      });
    } catch (error) {
      put(
        this.#outcome,
        error.diagnostics?.map(drawDiagnostic) ?? h("span.error", withCode(error.detail)),
      );
    }
    this.#run.disabled = false;
  }
}
