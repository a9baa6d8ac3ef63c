"use strict";
// Everything from the data goes into the page as text nodes, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const { colours, unit } = data.rules;
const [filters, list, more, count] = ["filters", "games", "more", "count"].map((id) =>
  document.getElementById(id),
);
const PAGE = 48;
let chosen = [];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const figure = (value, exact) => (exact ? "" : "~") + value.toFixed(data.digits);
const isExact = (game) => game.moves.every((move) => move !== null && data.moves[move][3]);
const turns = (game) => (game.points ? game.guesses.length : Infinity);
const byText = (a, b) => (a < b ? -1 : Number(a > b));

function outcome(game) {
  if (game.points) return `won at ${game.guesses.length}`;
  return game.illegal === null ? "lost" : "forfeited";
}

function capital(letter) {
  const upper = letter.toLocaleUpperCase(data.locale);
  return upper.length === letter.length ? upper : letter;
}

function row(guess, marks) {
  const names = [...marks].map((mark) => colours["gs-".indexOf(mark)]);
  const tiles = [...guess].map((letter, i) => make("span", names[i], capital(letter)));
  const element = make("span", "wordguess-row", ...tiles);
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", `${guess}: ${names.join(", ")}`);
  return element;
}

const verdict = (game) => [outcome(game), `regret ${figure(game.regret, isExact(game))}`];

function card(game) {
  const rows = game.guesses.map((guess, turn) => row(guess, game.marks[turn]));
  const facts = [data.agents[game.agent], ...verdict(game)].map((text) => make("small", "", text));
  const button = make("button", "", make("b", "", game.target), ...facts, ...rows);
  button.addEventListener("click", () => open(game));
  return button;
}

function price(game, turn) {
  if (game.moves[turn] === null) return [make("p", "", "Not priced.")];
  const [candidates, value, regret, exact, top] = data.moves[game.moves[turn]];
  const luck = game.lucks[turn];
  const others = top.map(([word, worth]) => `${word} ${figure(worth, exact)}`).join(", ");
  return [
    `${candidates} candidate${candidates > 1 ? "s" : ""}. Worth ${figure(value, exact)} ${unit}.`,
    `Gave away ${figure(regret, exact)}. Luck ${luck < 0 ? "cost" : "gained"} ` +
      `${figure(Math.abs(luck), exact)}.`,
    `${exact ? "Best" : "Best found"}: ${others}`,
  ].map((text) => make("p", "", text));
}

function reply({ text, reasoning, invalid }) {
  const thought = make("details", "", make("summary", "", "Reasoning"), make("pre", "", reasoning));
  const label = make("p", "", invalid ? `Invalid reply (${invalid}):` : "Reply:");
  return [label, ...(reasoning ? [thought] : []), make("pre", "", text)];
}

function side(game) {
  const section = make("section", "", make("h3", "", data.agents[game.agent]));
  section.append(make("p", "", `${game.points} points: ${verdict(game).join(", ")}`));
  const replies = [...game.replies];
  game.moves.forEach((_, turn) => {
    const guess = game.guesses[turn];
    const head = guess ? row(guess, game.marks[turn]) : make("b", "", "No legal guess");
    // A turn's replies are the invalid ones that were tried again, and then the one that counted.
    const own = replies.splice(0, replies.findIndex((r) => !r.invalid) + 1 || replies.length);
    section.append(make("div", "move", head, ...price(game, turn), ...own.flatMap(reply)));
  });
  return section;
}

function open(game) {
  const others = data.games.filter((other) => other.number === game.number && other !== game);
  document.getElementById("title").textContent = `Game ${game.number}: ${game.target}`;
  document.getElementById("sides").replaceChildren(...[game, ...others].map(side));
  document.querySelector("dialog").showModal();
}

const ORDERS = {
  regret: (a, b) => b.regret - a.regret,
  outcome: (a, b) => turns(b) - turns(a) || 0,
  word: (a, b) => byText(a.target, b.target),
  agent: (a, b) => a.agent - b.agent,
  number: (a, b) => a.number - b.number,
};

function showMore() {
  const cards = chosen.slice(list.children.length, list.children.length + PAGE).map(card);
  list.append(...cards);
  more.hidden = list.children.length === chosen.length;
  count.textContent = `Showing ${list.children.length} of ${chosen.length} games`;
  return cards[0];
}

function refresh() {
  const wanted = Object.fromEntries(new FormData(filters));
  const word = wanted.word.trim().toLocaleLowerCase(data.locale);
  const ended = (game) => [outcome(game), game.points ? "won" : "lost"].includes(wanted.outcome);
  chosen = data.games.filter(
    (game) =>
      (!wanted.agent || game.agent === Number(wanted.agent)) &&
      (!wanted.outcome || ended(game)) &&
      (!wanted.regret || game.regret >= Number(wanted.regret)) &&
      [game.target, ...game.guesses].some((each) => each.includes(word)),
  );
  chosen.sort(ORDERS[wanted.sort]);
  list.replaceChildren();
  showMore();
}

filters.addEventListener("input", refresh);
filters.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => showMore().focus());
refresh();
if (data.games.length === 1) list.after(side(data.games[0]));
