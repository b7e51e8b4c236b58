/* The answer with which every view opens: one paragraph, in a user's words. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_ANSWER_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_ANSWER_H

#include "harness/analysis/questions.h"

enum { MOST_ANSWER_LINES = 10 };

/* If there is no room for all sentences, the least important go first. */
enum importance { ESSENTIAL, IMPORTANT, USEFUL, OPTIONAL };

struct sentence {
    enum importance importance;
    const char *text;
};

struct answer {
    struct sentence *sentences;
    size_t count;
    unsigned caveats; /* of the rows that its sentences rest on */
};

const char *answer_of(const struct analysis *analysis, const struct questions *questions);

/* For its own sections. */
void answer_add(struct answer *answer, enum importance importance, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Which arm to use, by how much, and where that stops being true. `alone`: there is no other
 * question. */
void add_recommendation(struct answer *answer, const struct question *question,
                        enum importance importance, bool alone);

#endif
