#ifndef WORD_H
#define WORD_H

void init(int num_scramble, const char *scramble);
const char *guess(int num_testcase, int remaining_guesses, char initial_letter, bool *gold,
                  bool *silver);

#endif
