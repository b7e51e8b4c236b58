/*
 * The search for a schedule. An execution is the plain one, in which workers take turns in order
 * and see the latest values, but for a few departures. Those are all that is needed to run it
 * again.
 */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_SEARCH_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_SEARCH_H

#include "harness/check/exploration.h"

#define EXPORTED __attribute__((visibility("default")))

enum outcome {
    OUTCOME_SOUND,
    OUTCOME_FOUND,
    OUTCOME_VOID,  /* its departures are no longer on offer */
    OUTCOME_AGAIN, /* something was learnt that changes the choices */
};

/* How an execution leans, at no cost in departures. */
struct temper {
    bool hasty;      /* a spin that can end by itself does so before the next worker runs */
    int64_t tick_ns; /* between two readings of the clock */
};

extern struct exploration *exploration;
extern struct temper temper;
extern uint64_t effort_spent;
extern bool narrating; /* this is the last execution, which writes its schedule down */
extern uintptr_t code_base;

/* Fills in the results. `execute` runs once from the start; `can_be_hasty` says if that ever
 * mattered. */
void search(struct exploration *request, enum outcome (*execute)(void), bool (*can_be_hasty)(void));
/* One of the bits in `options`: the usual one, unless this execution departs here. -1 if it is
 * void. */
int choose(uint32_t options, int usual);

void note_step(unsigned worker, const void *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define NARRATE(...) (narrating ? note_step(__VA_ARGS__) : (void)steps_taken++)
extern unsigned steps_taken;
/* A return address may already belong to the next line. */
static inline uintptr_t code_offset(const void *code)
{
    return code ? (uintptr_t)code - code_base - 1 : 0;
}

#endif
