// The `main` that is linked with an entry. It relays the judge's calls and never learns a target.
//
// It talks to the judge over the socket whose descriptor is its argument, so the entry may print
// what it likes. It reads the number of words and the words, then one line for each call: game,
// remaining guesses, initial, marks. It answers `init` with an empty line, and each call with the
// guess in hexadecimal, or with "null".
#include <cstdio>
#include <cstdlib>

// LINKAGE is "C" for an entry that includes the contest's header, or "C++" for a Luogu entry.
extern LINKAGE void init(int, const char *);
extern LINKAGE const char *guess(int, int, char, bool *, bool *);

int main(int, char **argv) {
  std::FILE *calls = fdopen(std::atoi(argv[1]), "r");
  std::FILE *answers = fdopen(std::atoi(argv[1]), "w");
  int count;
  if (std::fscanf(calls, "%d ", &count) != 1) return 1;
  char *scramble = new char[5 * count + 1]();
  if (std::fread(scramble, 5, count, calls) != static_cast<size_t>(count)) return 1;
  init(count, scramble);

  int game, remaining;
  char initial, marks[6];
  bool gold[5], silver[5];
  while (std::fputc('\n', answers), std::fflush(answers),
         std::fscanf(calls, "%d %d %c %5s", &game, &remaining, &initial, marks) == 4) {
    for (int i = 0; i < 5; i++) gold[i] = marks[i] == 'g', silver[i] = marks[i] == 's';
    const bool first = remaining == 5;
    const char *word =
        guess(game, remaining, initial, first ? nullptr : gold, first ? nullptr : silver);
    if (!word) std::fputs("null", answers);
    for (int i = 0; word && i < 16 && word[i]; i++) std::fprintf(answers, "%02x", word[i] & 255);
  }
}
