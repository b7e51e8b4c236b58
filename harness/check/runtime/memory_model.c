#include "harness/check/runtime/memory_model.h"

#include "harness/check/runtime/scheduler.h"

#include <string.h>
#include <sys/param.h>

enum { HISTORY = 16, MOST_LOCATIONS = 1024, SPURIOUS_FAILURE = HISTORY };

struct value {
    uint64_t bits;
    struct clock released;              /* what a worker that acquires it comes after */
    uint32_t touched[EXPLORED_WORKERS]; /* when each worker first wrote or read it, or 0 */
    uint32_t sequence; /* of the first sequentially consistent access to it, or 0 */
    uint32_t time;
    unsigned writer;
    bool is_update; /* nothing may come between it and the one before */
    bool is_wide;   /* it was written together with other pieces */
};

struct location {
    char *address;
    size_t size;
    bool is_piece;
    unsigned count;
    struct value values[HISTORY];
};

/* The locations of one access, and the value of each that it reads or follows. */
struct span {
    struct access access;
    unsigned count;
    struct location *locations[WORD_BYTES];
    unsigned positions[WORD_BYTES];
};

static struct worker_clocks {
    struct clock own;
    struct clock at_release_fence;
    struct clock for_acquire_fence;
} clocks[EXPLORED_WORKERS];
static struct clock fenced; /* all that came before any sequential fence */
static uint32_t present;    /* counts accesses */
static struct location locations[MOST_LOCATIONS];
static unsigned location_count;

void model_reset(void)
{
    memset(clocks, 0, sizeof clocks);
    fenced = (struct clock){0};
    present = location_count = 0;
}

const struct clock *next_access(void)
{
    struct clock *own = &clocks[self].own;
    own->seen[self] = ++own->after[self];
    present++;
    return own;
}

void model_catch_up(unsigned worker)
{
    for (unsigned i = 0; i < EXPLORED_WORKERS; i++)
        clock_see(&clocks[worker].own, &clocks[i].own);
}

static bool acquires(memory_order order)
{
    return order != memory_order_relaxed && order != memory_order_release;
}

static bool releases(memory_order order)
{
    return order >= memory_order_release;
}

const char *order_name(memory_order order)
{
    static const char *const names[] = {"relaxed", "consume", "acquire",
                                        "release", "acq_rel", "seq_cst"};
    return names[order];
}

static uint64_t low_bytes(uint64_t bits, size_t size)
{
    return size < WORD_BYTES ? bits & ((UINT64_C(1) << 8 * size) - 1) : bits;
}

static struct location *new_location(char *address, size_t size)
{
    if (location_count == MOST_LOCATIONS)
        found(FOUND_UNSEEN_CODE, NULL, NULL, "more than %d atomic objects", MOST_LOCATIONS);
    struct location *location = &locations[location_count++];
    location->address = address;
    location->size = size;
    for (size_t i = 0; i < size; i++)
        word_locations(address)[(uintptr_t)(address + i) % WORD_BYTES] = location;
    return location;
}

static struct location *location_at(const char *address)
{
    return word_locations(address)[(uintptr_t)address % WORD_BYTES];
}

/* The part of a location's history that concerns these bytes. */
static struct location *piece_of(const struct location *whole, char *address, size_t size)
{
    struct location *piece = new_location(address, size);
    piece->is_piece = true;
    piece->count = whole->count;
    for (unsigned i = 0; i < whole->count; i++) {
        piece->values[i] = whole->values[i];
        piece->values[i].bits =
            low_bytes(whole->values[i].bits >> 8 * (address - whole->address), size);
        piece->values[i].is_wide = true;
    }
    return piece;
}

/* Splits what straddles the access's edges, and starts a history where there is none. */
static struct span span_of(struct access access)
{
    struct span span = {.access = access};
    char *end = (char *)access.address + access.size;
    for (char *at = access.address; at < end; at += span.locations[span.count++]->size) {
        struct location *location = location_at(at);
        size_t size = 1;
        while (at + size < end && location_at(at + size) == location)
            size++;
        if (!location) {
            location = new_location(at, size);
            location->is_piece = false;
            location->count = 1;
            location->values[0] = (struct value){.writer = EXPLORED_WORKERS};
            memcpy(&location->values[0].bits, at, size);
        } else if (location->address != at || location->size != size) {
            location = piece_of(location, at, size);
        }
        location->is_piece |= size != access.size;
        span.locations[span.count] = location;
        span.positions[span.count] = location->count - 1;
    }
    return span;
}

static unsigned last_known(const struct location *location, memory_order order)
{
    struct clock clock = clocks[self].own;
    if (order == memory_order_seq_cst) {
        clock_see(&clock, &fenced);
        clock.sequence = present;
    }
    for (unsigned position = location->count - 1; position > 0; position--) {
        const struct value *value = &location->values[position];
        bool known = value->sequence && value->sequence <= clock.sequence;
        for (unsigned i = 0; i < EXPLORED_WORKERS; i++)
            known |= value->touched[i] && value->touched[i] <= clock.seen[i];
        if (known)
            return position;
    }
    return 0;
}

static bool can_follow(const struct location *location, unsigned position)
{
    return position + 1 == location->count ||
           (!location->is_piece && !location->values[position + 1].is_update);
}

static uint64_t bits_of(const struct span *span)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < span->count; i++)
        bits |= span->locations[i]->values[span->positions[i]].bits
                << 8 * (span->locations[i]->address - (char *)span->access.address);
    return bits;
}

/* Moves to the moment before the latest write that may be missed, with all that it wrote. */
static bool step_back(struct span *span, const unsigned floors[WORD_BYTES])
{
    uint32_t latest = 0;
    uint32_t fixed = 0;
    for (unsigned i = 0; i < span->count; i++) {
        const struct value *value = &span->locations[i]->values[span->positions[i]];
        if (span->positions[i] > floors[i])
            latest = MAX(latest, value->time);
        else if (value->is_wide)
            fixed = MAX(fixed, value->time);
    }
    for (unsigned i = 0; latest > fixed && i < span->count; i++)
        span->positions[i] -= span->positions[i] > floors[i] &&
                              span->locations[i]->values[span->positions[i]].time == latest;
    return latest > fixed;
}

/* Chooses among the values that the access may read or follow, and returns how many steps back that
 * is. */
static int choose_value(struct span *span, memory_order order, bool writes, const uint64_t *only_if,
                        uint32_t options)
{
    unsigned floors[WORD_BYTES];
    for (unsigned i = 0; i < span->count; i++)
        floors[i] = last_known(span->locations[i], order);
    struct span older = *span;
    for (unsigned back = 1; back < HISTORY && !spinning_alone() && step_back(&older, floors);
         back++) {
        bool would_write = writes && (!only_if || bits_of(&older) == *only_if);
        options |= (uint32_t)(!would_write || (span->count == 1 &&
                                               can_follow(older.locations[0], older.positions[0])))
                   << back;
    }
    int back = options ? decide(options, 0) : 0;
    for (int i = 0; back != SPURIOUS_FAILURE && i < back; i++)
        step_back(span, floors);
    return back;
}

static void touch(struct value *value, memory_order order)
{
    value->touched[self] = value->touched[self] ?: clocks[self].own.after[self];
    if (order == memory_order_seq_cst)
        value->sequence = value->sequence ?: present;
}

static uint64_t read_span(const struct span *span, memory_order order)
{
    for (unsigned i = 0; i < span->count; i++) {
        struct value *value = &span->locations[i]->values[span->positions[i]];
        touch(value, order);
        clock_join(acquires(order) ? &clocks[self].own : &clocks[self].for_acquire_fence,
                   &value->released);
    }
    return bits_of(span);
}

static void insert(struct location *location, unsigned position, const struct value *value)
{
    struct value *values = location->values;
    if (location->count == HISTORY) {
        memmove(values, values + 1, position * sizeof *values);
        values[position] = *value;
    } else {
        memmove(values + position + 2, values + position + 1,
                (location->count++ - position - 1) * sizeof *values);
        values[position + 1] = *value;
    }
    memcpy(location->address, &values[location->count - 1].bits, location->size);
}

static void write_span(const struct span *span, uint64_t bits, memory_order order, bool is_update)
{
    bool changes = low_bytes(bits, span->access.size) != bits_of(span);
    for (unsigned i = 0; i < span->count; i++) {
        struct location *location = span->locations[i];
        struct value *before = &location->values[span->positions[i]];
        struct value value = {
            .bits = low_bytes(bits >> 8 * (location->address - (char *)span->access.address),
                              location->size),
            .released = releases(order) ? clocks[self].own : clocks[self].at_release_fence,
            .time = present,
            .writer = self,
            .is_update = is_update,
            .is_wide = span->count > 1};
        /* A release sequence goes on through updates, and through its own worker's stores. */
        if (is_update || before->writer == self)
            clock_join(&value.released, &before->released);
        touch(&value, order);
        /* The turns of a spin would push every other value out of the history. */
        if (!changes && is_update && before->is_update && before->writer == self &&
            spinning_alone())
            before->released = value.released;
        else
            insert(location, span->positions[i], &value);
    }
    if (changes)
        changed_memory();
}

static const char *staleness(int back)
{
    return back ? ", STALE" : "";
}

uint64_t model_load(struct access access, memory_order order)
{
    check_access(access, ATOMIC_READ, next_access());
    struct span span = span_of(access);
    int back = choose_value(&span, order, false, NULL, 0);
    uint64_t bits = read_span(&span, order);
    STEP(access.code, "loads %s from %s (%s%s)", name_of(bits), name_of((uintptr_t)access.address),
         order_name(order), staleness(back));
    return bits;
}

void model_store(struct access access, uint64_t value, memory_order order)
{
    check_access(access, ATOMIC_WRITE, next_access());
    struct span span = span_of(access);
    int back = choose_value(&span, order, true, NULL, 0);
    STEP(access.code, "stores %s in %s (%s%s)", name_of(value), name_of((uintptr_t)access.address),
         order_name(order), back ? ", LANDS BEFORE an earlier store" : "");
    write_span(&span, value, order, false);
}

uint64_t updated(enum update update, uint64_t value, uint64_t operand)
{
    const uint64_t results[] = {
        [EXCHANGE] = operand,       [ADD] = value + operand, [SUBTRACT] = value - operand,
        [AND] = value & operand,    [OR] = value | operand,  [XOR] = value ^ operand,
        [NAND] = ~(value & operand)};
    return results[update];
}

static void replace(const struct span *span, uint64_t old, uint64_t new, memory_order order,
                    int back)
{
    check_access(span->access, ATOMIC_WRITE, &clocks[self].own);
    STEP(span->access.code, "changes %s from %s to %s (%s%s)",
         name_of((uintptr_t)span->access.address), name_of(old),
         name_of(low_bytes(new, span->access.size)), order_name(order), staleness(back));
    write_span(span, new, order, true);
    for (unsigned i = 0; span->locations[0] && span->locations[0]->is_piece && i < WORD_BYTES;
         i++) {
        struct location *other = word_locations(span->access.address)[i];
        if (other && other->is_piece)
            touch(&other->values[other->count - 1], memory_order_relaxed);
    }
}

uint64_t model_update(struct access access, enum update update, uint64_t operand,
                      memory_order order)
{
    next_access();
    struct span span = span_of(access);
    int back = choose_value(&span, order, true, NULL, 0);
    uint64_t old = read_span(&span, order);
    replace(&span, old, updated(update, old, operand), order, back);
    return old;
}

bool model_compare_exchange(struct access access, uint64_t *expected, uint64_t desired,
                            const memory_order orders[2], bool weak)
{
    next_access();
    struct span span = span_of(access);
    int back = choose_value(&span, orders[0], true, expected,
                            (uint32_t)(weak && bits_of(&span) == *expected) << SPURIOUS_FAILURE);
    bool succeeds = back != SPURIOUS_FAILURE && bits_of(&span) == *expected;
    *expected = read_span(&span, orders[!succeeds]);
    if (succeeds) {
        replace(&span, *expected, desired, orders[0], back);
        return true;
    }
    check_access(access, ATOMIC_READ, &clocks[self].own);
    STEP(access.code, "fails to change %s, which is %s (%s%s)", name_of((uintptr_t)access.address),
         name_of(*expected), order_name(orders[1]),
         back == SPURIOUS_FAILURE ? ", SPURIOUSLY" : staleness(back));
    return false;
}

void model_fence(memory_order order)
{
    struct worker_clocks *worker = &clocks[self];
    next_access();
    if (acquires(order))
        clock_join(&worker->own, &worker->for_acquire_fence);
    if (order == memory_order_seq_cst) {
        clock_see(&worker->own, &fenced);
        worker->own.sequence = present;
        clock_see(&fenced, &worker->own);
    }
    if (releases(order))
        worker->at_release_fence = worker->own;
}
