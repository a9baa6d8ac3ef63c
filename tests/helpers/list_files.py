"""Ordinary word-list files, built from known words. It shares no code with the reader."""

import csv
import io
import json
import random

from wordguess.envs import InputError, load_dictionary
from wordguess.envs.wordlist import read_words

AWKWARD = ["count", "words", "false", "total", "guess", "score", "title", "value", "index", "entry"]
AWKWARD += [
    "yes",
    "pos",
    "sep",
    "word",
    "true",
    "none",
    "meta",
    "list",
    "answer",
    "target",
    "weight",
]
AWKWARD += ["answers", "guesses", "meaning", "solution", "metadata", "category"]
TITLES = [
    "Five-letter words",
    "My first list",
    "Top 100 words",
    "Daily puzzle answers",
    "Puzzle list, second try",
    "Exported on 2024-03-01",
    "Animals and other things:",
    "WORD LIST",
    "Daily Guess",
    "# taken from three books",
]
WORD_HEADERS = ["word", "words", "guess", "answer", "solution", "entry", "term", "lemma"]
COLUMNS = [
    (["count", "total", "Turn 1", "2 tries", "n"], lambda r, i: r.randrange(5000)),
    (["share", "score", "p"], lambda r, i: round(r.random() ** 9, 7)),
    (["price", "ratio"], lambda r, i: f"{r.randrange(9)},{r.randrange(99)}"),
    (["id", "index", "rank", "order"], lambda r, i: i + 1),
    (["date", "added"], lambda r, i: f"2024-{i % 12 + 1:02}-{i % 28 + 1:02}"),
    (["day", "first"], lambda r, i: f"{i % 28 + 1} March 2024"),
    (["used", "valid", "taken"], lambda r, i: r.random() < 0.3),
    (["used", "known"], lambda r, i: False),
    (["common"], lambda r, i: r.choice(["yes", "no"])),
    (["pos", "class"], lambda r, i: r.choice(["noun", "verb", "adverb", "other"])),
    (["level", "difficulty"], lambda r, i: r.choice(["easy", "hard", "tough"])),
    (["hint", "notes"], lambda r, i: r.choice(["a small thing", 'big, "round"', "to go; to run"])),
    (["seen", "times"], lambda r, i: r.choice([None, 1, 2, 17])),
]
METADATA = {
    "count": 4,
    "title": "Daily",
    "name": "my list",
    "valid": False,
    "version": "1.2",
    "meta": {"count": 4, "owner": "Alice"},
    "sizes": [5],
}


def ordinary_file(seed, length=5):
    """A file's bytes, and the words that it was built from."""
    r = random.Random(seed)
    words = r.sample(load_dictionary(length=length).words, r.choice([2, 3, 4, 6, 12, 40, 300]))
    if r.random() < 0.3:
        words = list(
            dict.fromkeys([*words, *r.sample([w for w in AWKWARD if len(w) == length], 2)])
        )
        r.shuffle(words)
    if r.random() < 0.5:
        words.sort()
    cased = list(map(r.choice([str.lower, str.lower, str.upper, str.title]), words))
    text = r.choice([plain_list, grid, spaced_table, table, table, as_json, as_json])(r, cased)
    text = r.choice(["", "", "\ufeff"]) + text + r.choice(["", "\n", "\n\n"])
    return text.replace("\n", r.choice(["\n", "\r\n"])).encode(), tuple(words)


def title(r):
    return r.choice(TITLES) + r.choice(["\n", "\n\n"]) if r.random() < 0.3 else ""


def plain_list(r, words):
    form = r.choice(["{}", "{}", "{}", '"{}"', '"{}",', "  {} ", "- {}", "{} # checked"])
    header = r.choice(["word", "Word", "answer", "words", "Guess"])
    # By the manual, a `Guess` that is in its place in the order, or comes again, is a word.
    lower = [word.lower() for word in words]
    headed = r.random() < 0.25 and header.lower() > min(lower) and header.lower() not in lower
    return title(r) + f"{header}\n" * headed + "\n".join(map(form.format, words))


def grid(r, words):
    width, between = r.choice([2, 5, 10, 1000]), r.choice([" ", ",", ", ", ";", "\t", " | "])
    rows = (between.join(words[i : i + width]) for i in range(0, len(words), width))
    return title(r) + "\n".join(rows)


def spaced_table(r, words):
    form = r.choice(["{w} {n}", "{i}. {w}", "{n:6} {w}", "{w}: {n}", "{w} - a small thing"])
    rows = (form.format(w=word, i=i, n=r.randrange(999)) for i, word in enumerate(words, 1))
    return title(r) + "\n".join(rows)


def header_and_rows(r, words):
    columns = r.sample(COLUMNS, r.choice([1, 1, 2, 3]))
    header = [r.choice(names) for names, _ in columns]
    rows = [[make(r, i) for _, make in columns] for i in range(len(words))]
    place = r.choice([0, r.randrange(len(columns) + 1)])
    for row, word in zip([header, *rows], [r.choice(WORD_HEADERS), *words], strict=True):
        row.insert(place, word)
    return list(map(r.choice([str, str.title]), header)), rows


def table(r, words):
    header, rows = header_and_rows(r, words)
    quoting = r.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=r.choice(",,;\t|"), quoting=quoting, lineterminator="\n")
    writer.writerows([header] * (r.random() < 0.75) + rows)
    return title(r) + text.getvalue()


def as_json(r, words):
    header, rows = header_and_rows(r, words)
    records = [dict(zip(header, row, strict=True)) for row in rows]
    about = r.choice([0.5, False, "a small thing", {"count": 1, "valid": True}, ["a small thing"]])
    value = r.choice([words, words, records, records, rows, dict.fromkeys(words, about)])
    if r.random() < 0.5:
        members = r.sample(sorted(METADATA.items()), r.randrange(3))
        members.append((r.choice(["words", "words", "answers", "data", "items"]), value))
        value = dict(r.sample(members, len(members)))
    return json.dumps(value, indent=r.choice([None, 2]))


def outcome(seed, skip_invalid, path, length=5, told=False):
    content, words = ordinary_file(seed, length)
    path.write_bytes(content)
    try:
        return (
            "right"
            if read_words(path, skip_invalid, length=length if told else None).words == words
            else "misread"
        )
    except InputError:
        return "refused"
