#include "harness/check/runtime/search.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DEPARTURES = 48, DEEPEST_BOUND = 8, MOST_POINTS = 1024, USUAL_TICK_NS = 200 };

struct schedule {
    struct temper temper;
    unsigned count;
    struct departure {
        unsigned point;
        int option;
    } departures[MOST_DEPARTURES];
};

struct exploration *exploration;
struct temper temper;
uint64_t effort_spent;
bool narrating;
uintptr_t code_base;
unsigned steps_taken;

static enum outcome (*execute_once)(void);
static struct schedule current;
static struct schedule shortest;
static unsigned shortest_steps; /* 0 until something is found */
static unsigned point;
static unsigned departed;
static uint32_t offered[MOST_POINTS];
static uint64_t random_state;
static unsigned random_odds; /* of departing at a point; 0 to follow the schedule */

static int any_of(uint32_t options)
{
    for (uint64_t skip = lb_random(&random_state) % (unsigned)__builtin_popcount(options); skip > 0;
         skip--)
        options &= options - 1;
    return __builtin_ctz(options);
}

int choose(uint32_t options, int usual)
{
    uint32_t others = options & ~(1U << usual);
    if (point >= MOST_POINTS)
        return usual;
    unsigned here = point++;
    offered[here] = others;
    if (random_odds && others && current.count < MOST_DEPARTURES &&
        lb_random(&random_state) % random_odds == 0)
        current.departures[current.count++] = (struct departure){here, any_of(others)};
    if (departed == current.count || current.departures[departed].point != here)
        return usual;
    int option = current.departures[departed++].option;
    return others >> option & 1 ? option : -1;
}

void note_step(unsigned worker, const void *code, const char *format, ...)
{
    struct schedule_step *step = &exploration->steps[exploration->step_count++ % SCHEDULE_STEPS];
    *step = (struct schedule_step){.worker = worker, .code = code_offset(code)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step->text, sizeof step->text, format, arguments);
    va_end(arguments);
}

static enum outcome run_current(void)
{
    enum outcome outcome = OUTCOME_AGAIN;
    while (outcome == OUTCOME_AGAIN) {
        temper = current.temper;
        current.count = random_odds ? 0 : current.count;
        point = departed = steps_taken = exploration->step_count = 0;
        outcome = execute_once();
    }
    if (outcome == OUTCOME_FOUND && !narrating &&
        (!shortest_steps || steps_taken + 1 < shortest_steps)) {
        shortest = current;
        shortest_steps = steps_taken + 1;
    }
    return outcome;
}

/* Runs every schedule that adds so many departures to the current one. False if effort ran out. */
static bool extend(unsigned more, uint64_t allowance)
{
    if (effort_spent > allowance)
        return false;
    enum outcome outcome = run_current();
    exploration->systematic_schedules += more == 0;
    if (more == 0 || outcome != OUTCOME_SOUND)
        return true;
    uint32_t options[MOST_POINTS];
    unsigned points = point;
    unsigned depth = current.count;
    memcpy(options, offered, points * sizeof *options);
    for (unsigned at = depth ? current.departures[depth - 1].point + 1 : 0; at < points; at++) {
        for (uint32_t left = options[at]; left; left &= left - 1) {
            current.departures[depth] = (struct departure){at, __builtin_ctz(left)};
            current.count = depth + 1;
            if (!extend(more - 1, allowance))
                return false;
        }
    }
    return true;
}

static void search_systematically(bool (*can_be_hasty)(void), uint64_t allowance)
{
    for (unsigned bound = 0; bound <= DEEPEST_BOUND && !shortest_steps; bound++) {
        for (int hasty = 0; hasty <= can_be_hasty(); hasty++) {
            current = (struct schedule){.temper = {hasty, USUAL_TICK_NS}};
            /* The first bound is always finished, so that a pass is never empty. */
            if (!extend(bound, bound <= 1 ? UINT64_MAX : allowance) ||
                exploration->finding == FOUND_UNSEEN_CODE)
                return;
        }
        exploration->bound = bound;
    }
}

static void search_at_random(uint64_t allowance)
{
    static const int64_t ticks_ns[] = {USUAL_TICK_NS, USUAL_TICK_NS, 20000, 2000000};
    for (random_state = exploration->seed; effort_spent < allowance && !shortest_steps;
         exploration->random_schedules++) {
        uint64_t bits = lb_random(&random_state);
        current.temper = (struct temper){bits & 1, ticks_ns[bits >> 1 & 3]};
        random_odds = 3U << (bits >> 3 & 3);
        run_current();
    }
    random_odds = 0;
}

/* Drops each departure that the fault does not need, as long as that gives a shorter schedule. */
static void shorten(void)
{
    for (unsigned i = shortest.count; i-- > 0;) {
        current = shortest;
        current.count--;
        memmove(&current.departures[i], &current.departures[i + 1],
                (current.count - i) * sizeof *current.departures);
        run_current();
    }
}

void search(struct exploration *request, enum outcome (*execute)(void), bool (*can_be_hasty)(void))
{
    exploration = request;
    execute_once = execute;
    effort_spent = shortest_steps = 0;
    narrating = false;
    search_systematically(can_be_hasty, request->effort / 3 * 2);
    search_at_random(effort_spent + request->effort / 3);
    if (shortest_steps) {
        shorten();
        current = shortest;
        narrating = true;
        run_current();
    }
    request->finished = true;
}
