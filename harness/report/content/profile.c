#include "harness/report/content/profile.h"

#include "harness/report/content/phrases.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>

enum { MOST_SHOWN = 10 };

const char *profile_answer(const struct program_profile *profile)
{
    if (profile->listed == 0)
        return "The command took no pthread lock, so no other lock can make it faster. Locks in a "
               "static binary, C11's mtx_lock and a runtime's own are not seen.";
    if (profile->wait_ns == 0)
        return keep_format("In %s, no thread ever waited for a lock, so there is nothing to gain "
                           "from less waiting.",
                           format_time(profile->wall_ns));
    return keep_format(
        "In a run of %s, threads waited %s in all, %s of it at %s. If nobody ever waited, the "
        "command would be at most %s faster on these CPUs.",
        format_time(profile->wall_ns), format_time(profile->wait_ns),
        format_percent(profile->locks->wait_ns / profile->wait_ns), profile->locks->site,
        lead_phrase(fmax(profile->wall_ns / profile->shortest_ns, 1.001), THROUGHPUT));
}

const struct document *profile_report(const struct program_profile *profile)
{
    struct document *document = KEEP(struct document, 1);
    document_add(document, BLOCK_PARAGRAPH, "%s", profile_answer(profile));
    if (profile->listed == 0)
        return document;
    struct table *table = document_add_table(
        document, "lr", WORDS("lock, taken at", "waited", "taken", "contended", "hold", "between"));
    for (const struct lock_profile *lock = profile->locks;
         lock < profile->locks + profile->listed && table->row_count < MOST_SHOWN; lock++)
        table_add_row(table, WORDS(keep_format("%s%s", lock->site, lock->is_many ? ", many" : ""),
                                   format_time(lock->wait_ns), format_number(lock->acquisitions),
                                   format_percent(lock->contended / lock->acquisitions),
                                   format_time(lock->hold_ns), format_time(lock->between_ns)));
    if (profile->lock_count > table->row_count)
        table_add_heading(table,
                          keep_format("and %zu more", profile->lock_count - table->row_count));
    document_add(document, BLOCK_PARAGRAPH,
                 "Hold and between are medians of a sample. To model the first lock:");
    document_add(document, BLOCK_COMMAND, "%s", profile->model_command);
    return document;
}
