#ifndef WORD_H
#define WORD_H

extern "C" void init(int num_scramble, const char *scramble);
extern "C" const char *guess(int num_testcase, int remaining_guesses, char initial_letter,
                             bool *gold, bool *silver);

#endif
