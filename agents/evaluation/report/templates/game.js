"use strict";
// Drawing one game. Everything from the data goes into the page as text nodes, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const { colours, unit } = data.rules;
const LISTED_WORDS = 12;
const LONG_REPLY = { characters: 500, lines: 8 };

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const rounded = (value) => Number(value.toFixed(data.digits));
const figure = (value, exact) => (exact ? "" : "~") + rounded(value).toFixed(data.digits);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const pricesOf = (game) => game.moves.map((number) => data.moves[number]);

function capital(letter) {
  const upper = letter.toLocaleUpperCase(data.locale);
  return upper.length === letter.length ? upper : letter;
}

// The turn whose guess gave away the most, or -1 if none gave away more than a little.
function costliestTurn(game) {
  const regrets = pricesOf(game).map((price) => price?.regret ?? 0);
  const most = Math.max(...regrets);
  return most >= data.slight ? regrets.indexOf(most) : -1;
}

function tiles(guess, marks) {
  const names = [...marks].map((mark) => colours["gs-".indexOf(mark)]);
  const letters = [...guess].map((letter, i) => make("span", names[i], capital(letter)));
  const element = make("span", "wordguess-row", ...letters);
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", `${guess}: ${names.join(", ")}`);
  return element;
}

// One turn's tiles, or how the game ended without any. The costliest turn gets the `flag`.
function row(game, turn, flag) {
  const guess = game.guesses[turn];
  const shown = guess ? tiles(guess, game.marks[turn]) : make("small", "", "forfeited");
  const flags = turn === costliestTurn(game) ? [make("b", "costly", flag)] : [];
  return make("span", "row", shown, ...flags);
}

function toldLetter(game) {
  return game.initial ? [make("small", "told", `First letter: ${capital(game.initial)}`)] : [];
}

function board(game) {
  return [...toldLetter(game), ...game.moves.map((_, turn) => row(game, turn, "◀"))];
}

function remarks(game, turn) {
  if (turn < game.given) return ["This guess came with the start of the game."];
  if (game.moves[turn] === null) return ["No word in the dictionary fits, so this is not rated."];
  const { candidates, regret, exact, better } = data.moves[game.moves[turn]];
  const luck = rounded(game.lucks[turn]);
  const amount = (value) => `${figure(Math.abs(value), exact)} ${unit}`;
  const kind = data.consistent[game.agent] ? "consistent word" : "guess";
  let skill = exact ? `No ${kind} was better.` : `No better ${kind} was found.`;
  if (regret < 0) skill = `This probe beats every consistent word, by ${amount(regret)}.`;
  if (better.length) {
    skill = `Gave away ${rounded(regret) ? amount(regret) : "very little"}. Better: ${better.join(", ")}.`;
  }
  const fortune = luck ? ` Luck ${luck < 0 ? "cost" : data.gained} ${amount(luck)}.` : "";
  return [skill, `${counted(candidates, "possible answer")} before it.${fortune}`];
}

const folded = (label, content) => make("details", "", make("summary", "", label), content);

// A review lists the words that were left before each guess, and folds the tail of a long list.
function wordsLeft(game, turn) {
  const words = game.words_left?.[turn] ?? [];
  if (!words.length) return [];
  const list = (some) => make("p", "words", ...some.flatMap((word) => [make("span", "", word), " "]));
  if (words.length <= LISTED_WORDS + 2) return [list(words)];
  const rest = words.slice(LISTED_WORDS);
  return [list(words.slice(0, LISTED_WORDS)), folded(counted(rest.length, "more word"), list(rest))];
}

function reply({ text, reasoning, why }) {
  const thought = folded("Reasoning", make("pre", "", reasoning));
  const isLong = text.length > LONG_REPLY.characters || text.split("\n").length > LONG_REPLY.lines;
  const whole = make("pre", "", text);
  const answer = isLong ? folded(`A long reply, which ends: ${[...text].slice(-60).join("")}`, whole) : whole;
  const label = make("p", "quiet", why ? `Refused, as ${why}:` : "Reply:");
  return [label, ...(reasoning ? [thought] : []), ...(text ? [answer] : [])];
}

function moves(game) {
  const replies = [...game.replies];
  return game.moves.map((_, turn) => {
    // A turn's replies are the invalid ones that were tried again, and then the one that counted.
    const count = turn < game.given ? 0 : replies.findIndex((r) => !r.why) + 1 || replies.length;
    const lines = remarks(game, turn).map((text, i) => make("p", i ? "quiet" : "", text));
    const said = replies.splice(0, count).flatMap(reply);
    return make("div", "move", row(game, turn, "◀ costliest"), make("div", "", ...lines, ...wordsLeft(game, turn), ...said));
  });
}
