/* The explorer's memory model on the standard shapes: what C11 forbids never shows, and what it
 * allows does. */
#include "harness/check/runtime/memory_model.h"
#include "harness/check/runtime/scheduler.h"
#include "tests/support/suite.h"

#define RELAXED memory_order_relaxed
#define ACQUIRE memory_order_acquire
#define RELEASE memory_order_release
#define SEQUENTIAL memory_order_seq_cst

enum { X, Y = 8 };

static char *memory;
static uint64_t seen[4];
static memory_order writing;
static memory_order reading;
static memory_order fencing;
static bool (*is_the_outcome)(void);
static struct program program;

static struct access at(int offset, size_t size)
{
    arrive(NULL, NULL);
    forget_visits();
    return (struct access){memory + offset, size, NULL};
}

static uint64_t load(int offset, memory_order order)
{
    return model_load(at(offset, 4), order);
}

static void store(int offset, uint64_t value, memory_order order)
{
    model_store(at(offset, 4), value, order);
}

static void fence(void)
{
    at(X, 0);
    model_fence(fencing);
}

static enum outcome run_once(void)
{
    shared_reset();
    model_reset();
    enum outcome outcome = execute(&program);
    if (outcome != OUTCOME_SOUND || !is_the_outcome())
        return outcome;
    exploration->finding = FOUND_FAULT;
    return OUTCOME_FOUND;
}

static bool shows(unsigned workers, void (*body)(void), bool (*outcome)(void), memory_order write,
                  memory_order read, memory_order between)
{
    static struct exploration request;
    request = (struct exploration){.seed = 1, .effort = 3000000};
    program = (struct program){.workers = workers, .started = workers, .body = body};
    is_the_outcome = outcome;
    writing = write, reading = read, fencing = between;
    shared_open(16);
    memory = shared_region(16, "memory")->start;
    search(&request, run_once, some_spin_ends);
    return request.finding == FOUND_FAULT;
}

static bool one_then_zero(void)
{
    return seen[0] == 1 && seen[1] == 0;
}

static void pass_message(void)
{
    if (self == 0) {
        store(X, 1, RELAXED), fence(), store(Y, 1, writing);
    } else {
        seen[0] = load(Y, reading), fence(), seen[1] = load(X, RELAXED);
    }
}

static void message_passing(void)
{
    CU_ASSERT(shows(2, pass_message, one_then_zero, RELAXED, ACQUIRE, RELAXED));
    CU_ASSERT(shows(2, pass_message, one_then_zero, RELEASE, RELAXED, RELAXED));
    CU_ASSERT(shows(2, pass_message, one_then_zero, RELAXED, RELAXED, RELEASE));
    CU_ASSERT(!shows(2, pass_message, one_then_zero, RELEASE, ACQUIRE, RELAXED));
    CU_ASSERT(!shows(2, pass_message, one_then_zero, RELAXED, RELAXED, memory_order_acq_rel));
}

static bool both_zero(void)
{
    return seen[0] == 0 && seen[1] == 0;
}

static void store_then_load(void)
{
    store(self ? X : Y, 1, writing), fence(), seen[self] = load(self ? Y : X, reading);
}

static void store_buffering(void)
{
    CU_ASSERT(shows(2, store_then_load, both_zero, RELEASE, ACQUIRE, memory_order_acq_rel));
    CU_ASSERT(shows(2, store_then_load, both_zero, RELEASE, SEQUENTIAL, RELAXED));
    CU_ASSERT(shows(2, store_then_load, both_zero, SEQUENTIAL, ACQUIRE, RELAXED));
    CU_ASSERT(!shows(2, store_then_load, both_zero, SEQUENTIAL, SEQUENTIAL, RELAXED));
    CU_ASSERT(!shows(2, store_then_load, both_zero, RELAXED, RELAXED, SEQUENTIAL));
}

static bool readers_disagree(void)
{
    return one_then_zero() && seen[2] == 1 && seen[3] == 0;
}

static void write_or_read_both(void)
{
    int first = self % 2 ? X : Y;
    uint64_t *own = self % 2 ? seen : seen + 2;
    if (self < 2)
        store(first, 1, writing);
    else
        own[0] = load(first, reading), fence(), own[1] = load(X + Y - first, reading);
}

static void independent_reads_of_independent_writes(void)
{
    CU_ASSERT(shows(4, write_or_read_both, readers_disagree, RELEASE, ACQUIRE, RELAXED));
    CU_ASSERT(!shows(4, write_or_read_both, readers_disagree, SEQUENTIAL, SEQUENTIAL, RELAXED));
    CU_ASSERT(!shows(4, write_or_read_both, readers_disagree, RELAXED, RELAXED, SEQUENTIAL));
}

/* With `writing` relaxed the middle worker stores, and otherwise it updates. */
static void relay_message(void)
{
    if (self == 0)
        store(X, 1, RELAXED), store(Y, 1, RELEASE);
    else if (self == 2)
        seen[0] = load(Y, ACQUIRE) == 2, seen[1] = load(X, RELAXED);
    else if (writing != RELAXED)
        model_update(at(Y, 4), ADD, 1, RELAXED);
    else if (load(Y, RELAXED) == 1)
        store(Y, 2, RELAXED);
}

static void release_sequences(void)
{
    CU_ASSERT(shows(3, relay_message, one_then_zero, RELAXED, RELAXED, RELAXED));
    CU_ASSERT(!shows(3, relay_message, one_then_zero, RELEASE, RELAXED, RELAXED));
}

static bool first_stores_last(void)
{
    return memory[X] == 1 && memory[Y] == 1;
}

static void store_twice(void)
{
    store(self ? X : Y, 1, writing), store(self ? Y : X, 2, writing);
}

static void stores_land_in_either_order(void)
{
    CU_ASSERT(shows(2, store_twice, first_stores_last, RELEASE, RELAXED, RELAXED));
    CU_ASSERT(!shows(2, store_twice, first_stores_last, SEQUENTIAL, RELAXED, RELAXED));
}

static void read_twice(void)
{
    if (self == 0)
        store(X, 1, RELAXED);
    else
        seen[0] = load(X, RELAXED), seen[1] = load(X, RELAXED);
}

static void add_one(void)
{
    seen[self] = model_update(at(X, 4), ADD, 1, RELAXED);
}

static void one_word_is_coherent(void)
{
    CU_ASSERT(!shows(2, read_twice, one_then_zero, RELAXED, RELAXED, RELAXED));
    CU_ASSERT(!shows(2, add_one, both_zero, RELAXED, RELAXED, RELAXED));
}

static void store_then_load_other_half(void)
{
    model_store(at(self ? 0 : 2, 2), 1, RELAXED);
    seen[self] = model_load(at(self ? 2 : 0, 2), RELAXED);
}

static void read_half_then_whole(void)
{
    if (self == 0)
        store(X, 0x10001, RELAXED);
    else
        model_load(at(X, 2), RELAXED), seen[0] = load(X, RELAXED);
}

static bool is_torn(void)
{
    return seen[0] != 0 && seen[0] != 0x10001;
}

static void mixed_sizes(void)
{
    CU_ASSERT(shows(2, store_then_load_other_half, both_zero, RELAXED, RELAXED, RELAXED));
    CU_ASSERT(!shows(2, read_half_then_whole, is_torn, RELAXED, RELAXED, RELAXED));
}

static bool both_one(void)
{
    return seen[0] == 1 && seen[1] == 1;
}

static void load_then_store(void)
{
    seen[self] = load(self ? X : Y, RELAXED), store(self ? Y : X, 1, RELAXED);
}

/* C11 allows it. The manual says that the explorer cannot produce it. */
static void load_buffering_is_out_of_reach(void)
{
    CU_ASSERT(!shows(2, load_then_store, both_one, RELAXED, RELAXED, RELAXED));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(message_passing),
        TEST_CASE(store_buffering),
        TEST_CASE(independent_reads_of_independent_writes),
        TEST_CASE(release_sequences),
        TEST_CASE(stores_land_in_either_order),
        TEST_CASE(one_word_is_coherent),
        TEST_CASE(mixed_sizes),
        TEST_CASE(load_buffering_is_out_of_reach),
    };
    return RUN_SUITE("litmus", cases);
}
