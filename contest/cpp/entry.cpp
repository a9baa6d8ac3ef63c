// An entry for WC2022 "Word Guessing" (Luogu P8079), written by `wordguess export`.
// It plays the decision tree of "$agent" on the dictionary of $words words with hash $hash.
// Given any other dictionary, it searches.
#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>
$header
namespace wordguess_entry {

const unsigned long long kFingerprint = ${fingerprint}ULL;
const int kPoints[] = {$points, 0, 0};
const int kTurns = 5, kLength = 5, kCodes = 243, kWin = 242;
const bool kProbes = $probes;

// The search counts its steps and never reads the clock. The states of one turn share no
// candidate, so an allowance for each candidate bounds a whole run, however many games it has.
const long long kStepsPerTurn = 4000000000LL, kMostStepsPerCandidate = 500000;
const int kStepsPerMark = 5, kStepsPerLookup = 100;  // Counting a code from the table is one step.
const int kMostRows = 2000, kMostRemembered = 1 << 20;
// Without probes, parts say less about a guess, so the state in play tries more of them.
const int kWidestBeam = 64, kRootFactor = kProbes ? 1 : 8;

// The guesses in base 64: initials in order, parents first, parts in the order of their codes.
// 0 and a position among the candidates, or 11 and a position in the dictionary for a probe, each
// in as few bits as its range needs; 10 repeats the last probe written for the same turn.
const char kTree[] =
$tree;

using Words = std::vector<int>;

struct Node {
  Words candidates;
  int guess = -1;
  std::map<int, int> next;  // By the code of the marks, a position in `nodes`.
};

std::vector<std::string> words;
std::vector<Node> nodes;  // The first 26 are the openings.
int current = -1, bits_read = 0, last_probe[kTurns];

// The marks in base 3: blank 0, silver 1, gold 2, with the first position as the lowest digit.
int mark(int guessed, int target) {
  const char *g = words[guessed].c_str(), *t = words[target].c_str();
  unsigned not_gold = 0;
#pragma GCC unroll 5
  for (int i = 0; i < kLength; i++) not_gold |= unsigned(g[i] != t[i]) << (t[i] & 31);
  int code = 0;
#pragma GCC unroll 5
  for (int i = kLength - 1; i >= 0; i--)
    code = 3 * code + std::max(2u * (g[i] == t[i]), not_gold >> (g[i] & 31) & 1);
  return code;
}

// The parts of `items`, by the codes that `code_of` gives them, without the win.
template <class Code> std::map<int, Words> split(const Words &items, Code code_of) {
  std::map<int, Words> parts;
  for (int item : items) parts[code_of(item)].push_back(item);
  parts.erase(kWin);
  return parts;
}

template <class Code> int count_parts(const Words &items, Code code_of) {
  static long long seen[kCodes], calls;
  const long long stamp = ++calls;
  int count = 0;
  for (int item : items) count += std::exchange(seen[code_of(item)], stamp) != stamp;
  return count;
}

// The most that a guess with this many parts can total: a win now if it can, one win next turn in
// each other part, and the rest a turn later.
int bound(int turn, int size, int parts, bool can_win) {
  return kPoints[turn + !can_win] + (parts - 1) * kPoints[turn + 1] +
         (size - parts) * kPoints[turn + 2];
}

bool contains(const Words &sorted, int item) {
  return std::binary_search(sorted.begin(), sorted.end(), item);
}

template <class Items> void reorder(Items &items, const Words &order) {
  const Items old = items;
  std::transform(order.begin(), order.end(), items.begin(), [&](int from) { return old[from]; });
}

// At most `limit` of `all`, evenly spaced.
Words sample(const Words &all, long long limit) {
  const long long size = all.size(), count = std::min(size, limit);
  Words some;
  for (long long i = 0; i < count; i++) some.push_back(all[i * size / count]);
  return some;
}

// Branch and bound over the best few guesses of each state, with a beam that widens while the
// steps last. A row is a position in `guesses`, which begins with the candidates.
class Search {
  struct Choice { int total, guess; };
  struct Known { Choice best; bool exact; };  // If not exact, the total is an upper bound.

  Words root, guesses;
  Words ceilings;  // No guess from this one on makes more parts of any rows.
  std::vector<std::vector<unsigned char>> table;  // Codes by row and guess.
  std::unordered_map<unsigned long long, Known> memo;
  long long steps;
  int beam = 1;

  int parts_of(const Words &rows, int guess) const {
    return count_parts(rows, [&](int row) { return table[row][guess]; });
  }

  // Up to `width` guesses whose bounds are above `floor`, best first.
  std::vector<Choice> rank(const Words &rows, int turn, int floor, int width) {
    const int size = int(rows.size());
    std::vector<Choice> top;
    const auto offer = [&](int guess, bool can_win) {
      steps -= size + 4;
      const int parts = parts_of(rows, guess);
      const int total = bound(turn, size, parts, can_win);
      if (total <= floor || parts == 1) return;
      const auto is_worse = [&](const Choice &other) { return other.total < total; };
      top.insert(std::find_if(top.begin(), top.end(), is_worse), {total, guess});
      if (int(top.size()) > width) top.pop_back();
      if (int(top.size()) == width) floor = top.back().total;
    };
    for (int row : rows) offer(row, true);
    for (int guess = 0; kProbes && guess < int(guesses.size()); guess++) {
      if (bound(turn, size, std::min(size, ceilings[guess]), false) <= floor) break;
      if (guess > rows.back() || !contains(rows, guess)) offer(guess, false);
    }
    return top;
  }

  unsigned long long key(const Words &rows, int turn) {
    steps -= kStepsPerLookup;
    unsigned long long hash = turn + 1;
    for (int row : rows) hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15ULL + row;
    return hash;
  }

  // What is known already, or else the guess with the best bound.
  Known recall(const Words &rows, int turn) {
    const int size = int(rows.size());
    if (size <= 2 || turn == kTurns - 1) return {{bound(turn, size, size, true), rows[0]}, true};
    const auto found = memo.find(key(rows, turn));
    if (found != memo.end()) return found->second;
    const Choice first = rank(rows, turn, 0, 1)[0];
    const bool exact = turn == kTurns - 2 || first.total == bound(turn, size, size, true);
    return remember(rows, turn, {first, exact});
  }

  Known remember(const Words &rows, int turn, Known known) {
    if (int(memo.size()) > kMostRemembered) memo.clear();
    return memo[key(rows, turn)] = known;
  }

  // What `choice` totals, or no more than `floor` if it cannot beat that or the steps run out.
  int value(const Words &rows, int turn, Choice choice, int floor) {
    std::vector<Words> parts;
    int total = kPoints[turn] * contains(rows, choice.guess);
    for (auto &part : split(rows, [&](int row) { return table[row][choice.guess]; }))
      parts.push_back(std::move(part.second));
    std::stable_sort(parts.begin(), parts.end(),
                     [](const Words &a, const Words &b) { return a.size() > b.size(); });
    steps -= kStepsPerLookup * (1 + parts.size()) + 10 * rows.size();
    Words totals;  // A bound for each part, which two passes tighten.
    for (const Words &part : parts) {
      totals.push_back(bound(turn + 1, int(part.size()), int(part.size()), true));
      total += totals.back();
    }
    for (int pass = 0; pass < 2; pass++) {
      for (std::size_t i = 0; i < parts.size() && total > floor; i++) {
        total -= totals[i];
        totals[i] = pass ? best(parts[i], turn + 1, floor - total, beam).total
                         : recall(parts[i], turn + 1).best.total;
        total += totals[i];
        if (steps < 0) return floor;
      }
    }
    return total;
  }

  // The best guess of the beam, or a total of no more than `floor` if none beats that.
  Choice best(const Words &rows, int turn, int floor, int width) {
    const Known known = recall(rows, turn);
    if (known.exact || known.best.total <= floor) return known.best;
    Choice found = {floor, known.best.guess};
    const auto attempt = [&](Choice choice) {
      if (choice.total <= found.total || steps < 0) return;
      const int total = value(rows, turn, choice, found.total);
      if (total > found.total) found = {total, choice.guess};
    };
    attempt(known.best);  // First and alone, as it often spares the ranking.
    if (found.total < known.best.total && width > 1 && steps >= 0)
      for (Choice choice : rank(rows, turn, found.total, width))
        if (choice.guess != known.best.guess) attempt(choice);
    return remember(rows, turn, {found, found.total > floor}).best;
  }

 public:
  // Half of the allowance at most goes on the table, so a huge list is searched through samples.
  Search(const Words &candidates, long long allowance) : guesses(sample(candidates, kMostRows)) {
    const int size = int(guesses.size());
    Words others;
    for (int word = 0; kProbes && word < int(words.size()); word++)
      if (!contains(candidates, word)) others.push_back(word);
    for (int word : sample(others, allowance / (2 * kStepsPerMark))) guesses.push_back(word);
    table.assign(size, std::vector<unsigned char>(guesses.size()));
    for (int row = 0; row < size; row++) {
      root.push_back(row);
      std::transform(guesses.begin(), guesses.end(), table[row].begin(),
                     [&](int word) { return mark(word, guesses[row]); });
    }
    steps = allowance * candidates.size() - 1LL * kStepsPerMark * size * guesses.size();

    std::map<int, Words, std::greater<int>> by_parts;
    for (int guess = 0; guess < int(guesses.size()); guess++)
      by_parts[guess < size ? size + 1 : parts_of(root, guess)].push_back(guess);
    Words order;
    for (const auto &group : by_parts)
      for (int guess : group.second) order.push_back(guess), ceilings.push_back(group.first);
    reorder(guesses, order);
    for (auto &codes : table) reorder(codes, order);
  }

  int best_word(int turn) {
    Choice found = {0, recall(root, turn).best.guess};
    for (; beam <= kWidestBeam && steps >= 0; beam *= 4, memo.clear()) {
      const Choice wider = best(root, turn, found.total, beam * kRootFactor);
      if (wider.total > found.total) found = wider;
    }
    return guesses[found.guess];
  }
};

int choose(const Words &candidates, int turn) {
  const int size = int(candidates.size());
  if (turn == kTurns - 1) return candidates[0];
  // Nothing beats a candidate that tells all the others apart.
  for (int i = 0; size <= kCodes && i < size; i++)
    if (count_parts(candidates, [&](int target) { return mark(candidates[i], target); }) == size)
      return candidates[i];
  const long long share = kStepsPerTurn / int(words.size());
  return Search(candidates, std::min(share, kMostStepsPerCandidate)).best_word(turn);
}

void set_guess(int node, int guessed, int turn) {
  nodes[node].guess = guessed;
  if (turn == kTurns - 1) return;
  const auto code_of = [&](int target) { return mark(guessed, target); };
  for (auto &part : split(nodes[node].candidates, code_of)) {
    nodes[node].next[part.first] = int(nodes.size());
    nodes.emplace_back();
    nodes.back().candidates = std::move(part.second);
  }
}

int read_below(std::size_t limit) {
  static const std::string digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  int value = 0;
  for (std::size_t rest = limit - 1; rest; rest /= 2, bits_read++)
    value = 2 * value + int(digits.find(kTree[bits_read / 6]) >> (5 - bits_read % 6) & 1);
  return value;
}

void read_tree(int node, int turn) {
  if (read_below(2)) {
    if (read_below(2)) last_probe[turn] = read_below(words.size());
    set_guess(node, last_probe[turn], turn);
  } else {
    set_guess(node, nodes[node].candidates[read_below(nodes[node].candidates.size())], turn);
  }
  const std::map<int, int> next = nodes[node].next;  // A copy, as `nodes` grows below.
  for (const auto &child : next) read_tree(child.second, turn + 1);
}

void start(int count, const char *scramble) {
  words.clear();
  for (int i = 0; i < count; i++) words.emplace_back(scramble + kLength * i, kLength);
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  nodes.assign(26, Node());
  unsigned long long fingerprint = 0xCBF29CE484222325ULL;
  for (int word = 0; word < int(words.size()); word++) {
    nodes[words[word][0] - 'a'].candidates.push_back(word);
    for (char letter : words[word]) fingerprint = (fingerprint ^ letter) * 0x100000001B3ULL;
  }
  bits_read = 0;
  for (int initial = 0; fingerprint == kFingerprint && initial < 26; initial++)
    if (!nodes[initial].candidates.empty()) read_tree(initial, 0);
}

const char *play(int turn, char initial, const bool *gold, const bool *silver) {
  if (turn == 0) {
    current = initial - 'a';
  } else if (current >= 0) {
    int code = 0;
    for (int i = kLength; i--;) code = 3 * code + (gold[i] ? 2 : silver[i]);
    current = nodes[current].next.count(code) ? nodes[current].next[code] : -1;
  }
  if (current < 0 || nodes[current].candidates.empty()) return words[0].c_str();  // Nothing fits.
  if (nodes[current].guess < 0)
    set_guess(current, choose(nodes[current].candidates, turn), turn);
  return words[nodes[current].guess].c_str();
}

}  // namespace wordguess_entry

void init(int num_scramble, const char *scramble) {
  wordguess_entry::start(num_scramble, scramble);
}

const char *guess(int, int remaining_guesses, char initial_letter, bool *gold, bool *silver) {
  return wordguess_entry::play(wordguess_entry::kTurns - remaining_guesses, initial_letter, gold,
                               silver);
}
