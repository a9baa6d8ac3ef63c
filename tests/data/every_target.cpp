// Drives an entry without the judge, whose limit on address space the sanitizers cannot run under.
// Each input line is a dictionary, run together. Each output line has a digit for each of its
// words: the guess that won that game, or 0.
#include <cstdio>
#include <string>

#include "word.h"

int play(const std::string &target) {
  bool gold[5], silver[5];
  for (int turn = 0; turn < 5; turn++) {
    const std::string word = guess(1, 5 - turn, target[0], turn ? gold : 0, turn ? silver : 0);
    if (word == target) return turn + 1;
    for (int i = 0; i < 5; i++) gold[i] = word[i] == target[i], silver[i] = false;
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 5; j++) silver[i] |= !gold[i] && !gold[j] && word[i] == target[j];
  }
  return 0;
}

int main() {
  for (static char line[500001]; std::scanf("%500000s", line) == 1; std::puts("")) {
    const std::string words = line;
    init(words.size() / 5, words.c_str());
    for (std::size_t i = 0; i < words.size(); i += 5) std::printf("%d", play(words.substr(i, 5)));
  }
}
