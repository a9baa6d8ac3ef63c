// An entry for WC2022 "Word Guessing" (Luogu P8079), written by `wordguess export`.
// It plays the decision tree of "$agent" on the dictionary of $words words with hash $hash.
// Given any other dictionary, it plays the lookahead rule.
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>
$header
namespace wordguess_entry {

const unsigned long long kFingerprint = ${fingerprint}ULL;
const int kPoints[] = {$points, 0, 0};
const int kTurns = 5, kLength = 5, kCodes = 243, kWin = 242;
const bool kProbes = $probes;
const int kMeasuredProbes = $measured_probes, kMeasuredCandidates = $measured_candidates;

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
  for (int i = 0; i < kLength; i++) not_gold |= unsigned(g[i] != t[i]) << (t[i] & 31);
  int code = 0;
  for (int i = kLength; i--;) code = 3 * code + (g[i] == t[i] ? 2 : not_gold >> (g[i] & 31) & 1);
  return code;
}

std::map<int, Words> split(int guessed, const Words &candidates) {
  std::map<int, Words> parts;
  for (int target : candidates) parts[mark(guessed, target)].push_back(target);
  return parts;
}

int count_parts(int guessed, const Words &candidates) {
  bool seen[kCodes] = {};
  int count = 0;
  for (int target : candidates) count += !std::exchange(seen[mark(guessed, target)], true);
  return count;
}

// A win now, one next turn for each part, one the turn after for each further piece that one of
// the part's own words cuts it into, and the rest a turn later again.
int estimate(int guessed, const Words &candidates, int turn) {
  int total = 0;
  for (const auto &part : split(guessed, candidates)) {
    const int size = int(part.second.size());
    int pieces = 1;
    for (int word : part.second) pieces = std::max(pieces, count_parts(word, part.second));
    total += part.first == kWin ? kPoints[turn]
                                : kPoints[turn + 1] + (pieces - 1) * kPoints[turn + 2] +
                                      (size - pieces) * kPoints[turn + 3];
  }
  return total;
}

int lookahead(const Words &candidates, int turn) {
  const int size = int(candidates.size());
  if (size <= 2 || turn == kTurns - 1) return candidates[0];
  std::vector<std::pair<int, int>> tried, probes;  // Minus the number of parts, and the word.
  for (int word : candidates) tried.emplace_back(-count_parts(word, candidates), word);
  std::sort(tried.begin(), tried.end());
  if (tried[0].first == -size) return tried[0].second;
  for (int word = 0; kProbes && word < int(words.size()); word++) {
    if (std::binary_search(candidates.begin(), candidates.end(), word)) continue;
    const int parts = count_parts(word, candidates);
    if (parts > 1) probes.emplace_back(-parts, word);
  }
  std::sort(probes.begin(), probes.end());
  const int probe_count = std::min(int(probes.size()), int(kMeasuredProbes));
  tried.resize(std::min(size, kMeasuredCandidates + kMeasuredProbes - probe_count));
  tried.insert(tried.end(), probes.begin(), probes.begin() + probe_count);
  int best = -1, choice = 0;
  for (const auto &entry : tried) {
    const int value = estimate(entry.second, candidates, turn);
    if (value > best) best = value, choice = entry.second;
  }
  return choice;
}

void set_guess(int node, int guessed, int turn) {
  nodes[node].guess = guessed;
  if (turn == kTurns - 1) return;
  for (auto &part : split(guessed, nodes[node].candidates)) {
    if (part.first == kWin) continue;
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
    set_guess(current, lookahead(nodes[current].candidates, turn), turn);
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
