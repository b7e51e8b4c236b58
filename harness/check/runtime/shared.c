#include "harness/check/runtime/shared.h"

#include "harness/check/runtime/scheduler.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { MOST_REGIONS = 24, MOST_RECORDS = 24 };

/* The latest access of one kind by one worker to some bytes of a word. */
struct record {
    const void *code;
    uint32_t time;
    uint8_t worker;
    uint8_t kind;
    uint8_t bytes;
};

struct word {
    struct word *next_touched;
    bool touched;
    uint64_t original;
    void *locations[WORD_BYTES];
    unsigned record_count;
    struct record records[MOST_RECORDS];
};

static char *memory;
static size_t memory_bytes;
static size_t used_bytes;
static struct word *words;
static struct word *touched;
static struct region regions[MOST_REGIONS];
static unsigned region_count;
static struct region *freed;

static void *map_zeroes(size_t bytes)
{
    void *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        abort();
    return mapping;
}

void shared_open(size_t bytes)
{
    memory_bytes = bytes + (size_t)MOST_REGIONS * LB_SLOT_SPACING;
    memory = map_zeroes(memory_bytes);
    words = map_zeroes((memory_bytes / WORD_BYTES + 1) * sizeof *words);
    used_bytes = region_count = 0;
    touched = NULL;
}

struct region *shared_region(size_t size, const char *format, ...)
{
    struct region *region = &regions[region_count++];
    *region = (struct region){.start = memory + used_bytes, .size = size};
    used_bytes += lb_round_up(size, LB_SLOT_SPACING);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(region->name, sizeof region->name, format, arguments);
    va_end(arguments);
    return region;
}

bool is_shared(const void *address)
{
    return (uintptr_t)address - (uintptr_t)memory < memory_bytes;
}

static const struct region *region_of(uint64_t address)
{
    for (unsigned i = 0; i < region_count; i++)
        if (address - (uintptr_t)regions[i].start < regions[i].size)
            return &regions[i];
    return NULL;
}

const char *name_of(uint64_t address_or_value)
{
    static char texts[4][48];
    static unsigned next;
    char *text = texts[next++ % 4];
    const struct region *region = region_of(address_or_value);
    if (!region)
        snprintf(text, sizeof *texts, address_or_value < 256 ? "%" PRIu64 : "%#" PRIx64,
                 address_or_value);
    else if (address_or_value == (uintptr_t)region->start)
        return region->name;
    else
        snprintf(text, sizeof *texts, "%s+%" PRIu64, region->name,
                 address_or_value - (uintptr_t)region->start);
    return text;
}

void shared_reset(void)
{
    for (; touched; touched = touched->next_touched) {
        memcpy(memory + (touched - words) * WORD_BYTES, &touched->original, WORD_BYTES);
        touched->touched = false;
    }
    freed = NULL;
}

static struct word *word_at(const void *address)
{
    struct word *word = &words[((const char *)address - memory) / WORD_BYTES];
    if (!word->touched) {
        memcpy(&word->original, memory + (word - words) * WORD_BYTES, WORD_BYTES);
        memset(word->locations, 0, sizeof word->locations);
        word->record_count = 0;
        word->touched = true;
        word->next_touched = touched;
        touched = word;
    }
    return word;
}

void **word_locations(const void *address)
{
    return word_at(address)->locations;
}

static _Noreturn void report_race(struct access access, const struct record *earlier,
                                  enum access_kind kind, bool freeing)
{
    const struct region *region = region_of((uintptr_t)access.address);
    if (freeing)
        found(FOUND_FAULT, earlier->code, NULL,
              "Use after release: worker %u frees the lock as its last user, but an access to it "
              "by worker %u is not ordered before that",
              self, earlier->worker);
    if (region && region->is_data)
        found(FOUND_FAULT, NULL, NULL,
              "Too weak an ordering: worker %u enters after worker %u, but nothing orders the two "
              "sections, so they race on the protected data. A release and the acquire that reads "
              "it must pair",
              self, earlier->worker);
    found(FOUND_FAULT, access.code, earlier->code,
          "A data race inside the lock: worker %u %s %s, and nothing orders that after worker %u's "
          "%s; they are not both atomic",
          self, kind & PLAIN_WRITE ? "writes" : "reads", name_of((uintptr_t)access.address),
          earlier->worker, earlier->kind & PLAIN_WRITE ? "write" : "read");
}

static void check_word(struct access access, enum access_kind kind, const struct clock *clock,
                       bool freeing)
{
    struct word *word = word_at(access.address);
    uint8_t bytes = (uint8_t)(((1U << access.size) - 1) << (uintptr_t)access.address % WORD_BYTES);
    struct record *own = NULL;
    for (struct record *earlier = word->records; earlier < word->records + word->record_count;
         earlier++) {
        if (earlier->worker == self)
            own = earlier->kind == kind && earlier->bytes == bytes ? earlier : own;
        else if ((earlier->bytes & bytes) && ((earlier->kind | kind) & PLAIN_WRITE) &&
                 !(earlier->kind & kind & ATOMIC_READ) &&
                 earlier->time > clock->after[earlier->worker])
            report_race(access, earlier, kind, freeing);
    }
    own = own ?: &word->records[word->record_count < MOST_RECORDS ? word->record_count++ : self];
    *own = (struct record){access.code, clock->after[self], (uint8_t)self, (uint8_t)kind, bytes};
    /* A plain write races with nothing, so it replaces every value that a load could have returned.
     */
    for (unsigned i = 0; kind == PLAIN_WRITE && i < WORD_BYTES; i++)
        word->locations[i] = bytes >> i & 1 ? NULL : word->locations[i];
}

static void check_words(struct access access, enum access_kind kind, const struct clock *clock,
                        bool freeing)
{
    char *end = (char *)access.address + access.size;
    for (char *at = access.address; at < end && is_shared(at); at += access.size) {
        access.size = MIN((size_t)(end - at), WORD_BYTES - (uintptr_t)at % WORD_BYTES);
        check_word((struct access){at, access.size, access.code}, kind, clock, freeing);
    }
}

void check_access(struct access access, enum access_kind kind, const struct clock *clock)
{
    if (freed && (size_t)((char *)access.address - freed->start) < freed->size)
        found(FOUND_FAULT, access.code, NULL,
              "Use after release: worker %u %s %s after its release let another worker take the "
              "lock and free it",
              self, kind & PLAIN_WRITE ? "writes" : "reads", name_of((uintptr_t)access.address));
    check_words(access, kind, clock, false);
}

void free_region(struct region *region, const struct clock *clock)
{
    check_words((struct access){region->start, region->size, NULL}, PLAIN_WRITE, clock, true);
    freed = region;
}
