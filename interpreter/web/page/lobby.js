// The first screen: the games on offer, the tables to go back to, and records to open.

import { adminApi, server, tableApi } from "./api.js";
import { button, h, put } from "./dom.js";
import { explained, showPage } from "./layout.js";
import { remember, reviewLink, setAdminKey, sitDown } from "./memory.js";
import { SavedTables } from "./saved.js";
import { counted } from "./words.js";

function gameTile(game) {
  const players = `${game.players.replaceAll("..", " to ")} ${game.players === "1" ? "player" : "players"}`;
  return h(
    "a.tile.paper",
    { href: `#/game/${encodeURIComponent(game.name)}` },
    h("h3", game.title),
    game.errors.length
      ? h("small.error", `Its rules have ${counted(game.errors.length, "error")}`)
      : h("small", players, game.base && ` · a variant of ${game.base}`),
    h("p", game.about),
  );
}

async function openRecord(file) {
  const seated = await server.upload("records?keep_players=true", file);
  const [table, token] = [seated.table, seated.tokens[seated.host]];
  const { setup } = await tableApi(table, token).get();
  if (!setup.spectator) return sitDown(seated);
  remember({ table, token });
  location.hash = reviewLink(table, token, setup.round);
}

function drawGames(games) {
  const heading = (game) => (game.own ? "Your rule files" : (game.family ?? "Other games"));
  return [...Map.groupBy(games, heading)].map(([title, listed]) =>
    h("section", h("h2", title), h("div.tiles", listed.map(gameTile))),
  );
}

/** The key leaves the address at once, so that the address is safe to pass on. */
export async function showAdminLobby(signal, key) {
  history.replaceState(null, "", "#/");
  const keep = (answer) => setAdminKey(answer.key);
  const refusal = await adminApi(key)
    .post("admin")
    .then(keep, (error) => error);
  await showLobby(signal);
  if (refusal && !signal.aborted) complain(refusal);
}

function complain(error, ...about) {
  document.querySelector(".lobby .notice")?.replaceChildren(h("div.bad", about, explained(error)));
}

export async function showLobby(signal) {
  const saved = new SavedTables();
  let listed;
  const games = h("div");
  const refreshGames = async () => {
    const text = await server.text("games");
    if (text !== listed) put(games, drawGames(JSON.parse((listed = text))));
  };
  await Promise.all([refreshGames(), saved.refresh()]);
  if (signal.aborted) return;
  // A rule file may have been mended, or a game played on, in another window.
  addEventListener("focus", () => Promise.allSettled([refreshGames(), saved.refresh()]), {
    signal,
  });

  const chosen = async () => {
    const [file] = picker.files;
    await openRecord(file).catch((error) => complain(error, h("b", file.name)));
    picker.value = "";
  };
  const picker = h("input", { type: "file", hidden: true, onchange: chosen });
  const open = button("Open a record", () => picker.click());
  showPage(
    "",
    h("div.tools", open, picker),
    h("main.lobby", h("div.notice"), h("h1", "Choose a game"), saved.element, games),
  );
}
