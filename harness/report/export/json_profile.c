#include "harness/report/export/json_profile.h"

#include "harness/report/content/profile.h"
#include "harness/results/json_values.h"

void export_profile(const struct program_profile *profile, FILE *stream)
{
    json_t *locks = json_array();
    for (const struct lock_profile *lock = profile->locks; lock < profile->locks + profile->listed;
         lock++) {
        json_t *object = json_pack("{so sb si}", "site", text_to_json(lock->site), "many",
                                   lock->is_many, "threads", lock->threads);
        put_number(object, "acquisitions", lock->acquisitions);
        put_number(object, "contended", lock->contended);
        put_number(object, "wait_ns", lock->wait_ns);
        put_number(object, "hold_ns", lock->hold_ns);
        put_number(object, "between_ns", lock->between_ns);
        json_array_append_new(locks, object);
    }
    json_t *view = json_pack("{s{so} so}", "answer", "text", text_to_json(profile_answer(profile)),
                             "locks", locks);
    put_text(view, "command", profile->command);
    put_text(view, "failure", profile->failure);
    put_text(view, "model_command", profile->model_command);
    put_number(view, "lock_count", (double)profile->lock_count);
    put_number(view, "wall_ns", profile->wall_ns);
    put_number(view, "wait_ns", profile->wait_ns);
    put_number(view, "most_speedup", profile->wall_ns / profile->shortest_ns);
    fprintf(stream, "%s\n", json_into_text(view));
}
