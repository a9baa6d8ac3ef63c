// Finding games. The address holds the filters and the open game, and the page is drawn from it.
const IDS = ["filters", "games", "more", "count", "missing", "sides"];
const [filters, list, more, count, missing, sides] = IDS.map((id) => document.getElementById(id));
const dialog = document.querySelector("dialog");
const CARDS_AT_A_TIME = 48;
const FIELDS = ["agent", "word", "regret", "sort"];
let chosen = [];
let listedFor = null;
let typingIn = null;
let opened = null;
let pressedOutside = false;

const idOf = (game) => `${game.number}-${game.agent}`;
const turns = (game) => (game.points ? game.guesses.length : data.rules.guesses + 1);
const outcome = (game) => (game.points ? `won at ${game.guesses.length}` : "lost");
const hasOutcome = (game, name) => (name === "forfeited" ? game.forfeit : name === outcome(game));
const byText = (a, b) => (a < b ? -1 : Number(a > b));
const ORDERS = new Map([
  ["", (a, b) => b.regret - a.regret],
  ["outcome", (a, b) => turns(b) - turns(a)],
  ["word", (a, b) => byText(a.target, b.target)],
  ["agent", (a, b) => a.agent - b.agent],
  ["number", (a, b) => a.number - b.number],
]);

function facts(game) {
  const exact = pricesOf(game).every((price) => price?.exact ?? true);
  const ending = game.forfeit ? `lost by a forfeit: ${game.forfeit}` : outcome(game);
  return [ending, `regret ${figure(game.regret, exact)}`];
}

function card(game) {
  const head = make("span", "head", make("b", "", game.target), make("small", "", `#${game.number}`));
  const lines = [data.agents[game.agent], ...facts(game)].map((text) => make("small", "", text));
  const button = make("button", "", head, ...lines, ...board(game));
  button.addEventListener("click", () => openGame(game));
  return button;
}

function side(game) {
  const [ending, regret] = facts(game);
  const points = unit === "points" ? `${game.points} points, ` : "";
  const head = make("h3", "", data.agents[game.agent], make("span", "", ending));
  const among = data.consistent[game.agent] ? ", among consistent words only" : "";
  const scores = make("p", "quiet", points + regret + among);
  return make("section", "", head, scores, ...toldLetter(game), ...moves(game));
}

function absentSide(name) {
  const why = "The page holds only this agent's lost and costliest games, and this is not one of them.";
  return make("section", "", make("h3", "", name), make("p", "quiet", why));
}

function showMore() {
  const shown = list.children.length;
  const cards = chosen.slice(shown, shown + CARDS_AT_A_TIME).map(card);
  list.append(...cards);
  more.hidden = list.children.length === chosen.length;
  count.textContent = `Showing ${list.children.length} of ${counted(chosen.length, "game")}`;
  return cards[0];
}

function showList() {
  const wanted = new FormData(filters);
  const [agent, typed, least, sort] = FIELDS.map((name) => wanted.get(name) ?? "");
  const outcomes = wanted.getAll("outcome");
  const word = typed.trim().toLocaleLowerCase(data.locale);
  const isNumber = (game) => word.replace(/^#/, "") === String(game.number);
  chosen = data.games.filter(
    (game) =>
      (!agent || game.agent === Number(agent)) &&
      (!outcomes.length || outcomes.some((name) => hasOutcome(game, name))) &&
      (!least || rounded(game.regret) >= Number(least)) &&
      (isNumber(game) || [game.target, ...game.guesses].some((each) => each.includes(word))),
  );
  chosen.sort(ORDERS.get(sort));
  // A target may also be a common guess, so the games that it was the target of come first.
  chosen.sort((a, b) => (b.target === word) - (a.target === word));
  list.replaceChildren();
  showMore();
}

// A page that is made anew may have the link's target under another number, or not at all.
function linkedGame(id, target) {
  const fitting = data.games.filter((each) => !target || each.target === target);
  const ofItsAgent = (each) => target && id?.endsWith(`-${each.agent}`);
  return fitting.find((each) => idOf(each) === id) ?? fitting.find(ofItsAgent);
}

function showGame(id, target) {
  const game = linkedGame(id, target);
  missing.hidden = !id || Boolean(game);
  if (!missing.hidden) {
    missing.textContent = "The game in this link is not on this page.";
    missing.focus();
  }
  if (!game) return dialog.close();
  opened = game;
  const played = data.games.filter((each) => each.number === game.number);
  const others = data.agents.flatMap((name, agent) => {
    const other = played.find((each) => each.agent === agent);
    if (other === game) return [];
    return other ? side(other) : absentSide(name);
  });
  document.getElementById("title").textContent = `Game ${game.number}: ${game.target}`;
  sides.replaceChildren(side(game), ...others);
  if (!dialog.open) dialog.showModal();
  sides.focus();
  sides.scrollTop = 0;
}

// After a reload the browser does not know which card opened the dialog, and it may not be shown.
function focusCard(game) {
  const place = chosen.indexOf(game);
  while (list.children.length <= place) showMore();
  (list.children[place] ?? count).focus();
}

const address = () => new URLSearchParams(location.hash.slice(1));

function withoutGame(query) {
  query.delete("game");
  query.delete("target");
  return query;
}

function setControls(query) {
  for (const name of FIELDS) {
    const control = filters.elements[name];
    control.value = query.get(name) ?? "";
    if (control.selectedIndex < 0) control.value = ""; // The address names no option.
  }
  for (const box of filters.elements.outcome) box.checked = query.has("outcome", box.value);
}

function draw() {
  const query = address();
  const [game, target] = ["game", "target"].map((name) => query.get(name));
  withoutGame(query);
  if (listedFor !== String(query)) {
    listedFor = String(query);
    if (!typingIn) setControls(query);
    showList();
  }
  showGame(game, target);
}

// Each change is a step for Back and Forward, but all the typing in one field is a single step.
function go(query, field = null, state = null) {
  if (String(query) === String(address())) return;
  const write = field && field === typingIn ? "replaceState" : "pushState";
  history[write](state, "", `#${query}`);
  typingIn = field;
  draw();
}

function openGame(game) {
  const query = address();
  query.set("game", idOf(game));
  query.set("target", game.target);
  go(query, null, { openedFromList: true });
}

// Closing takes back the step that opened the game, so that Back does not open it again.
function closeGame() {
  if (!address().has("game")) return;
  if (history.state?.openedFromList) history.back();
  else history.replaceState(null, "", `#${withoutGame(address())}`);
}

filters.addEventListener("input", ({ target }) => {
  const filled = [...new FormData(filters)].filter(([, value]) => value);
  go(new URLSearchParams(filled), ["word", "regret"].includes(target.name) ? target : null);
});
filters.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("clear").addEventListener("click", () => {
  filters.reset();
  go(new URLSearchParams());
});
more.addEventListener("click", () => showMore().focus());
dialog.addEventListener("close", () => {
  if (dialog.open || !missing.hidden) return;
  closeGame();
  focusCard(opened);
});
// The dialog's children fill it, so only a click on the backdrop has the dialog as its target.
// The second click of the double click that opened it does not count, and nor does the end of a drag.
dialog.addEventListener("pointerdown", ({ target }) => (pressedOutside = target === dialog));
dialog.addEventListener("click", ({ target, detail }) => {
  if (target === dialog && pressedOutside && detail < 2) dialog.close();
});
addEventListener("popstate", () => {
  typingIn = null;
  draw();
});
draw();
