/* Every model includes this file first. */
#define WORKERS 3
#define NOBODY WORKERS
#define me _pid

#define SHARED 0
#define EXCLUSIVE 1
bit modes[WORKERS] = EXCLUSIVE;
#define mode modes[me]

/*
 * Arrival order, kept beside the lock and never read by it. A model that claims an order calls
 * arrive() in the step that fixes a worker's place. Only readers may then pass one another.
 */
byte arrived;         /* a bit for each worker that has arrived and not yet entered */
byte ahead[WORKERS];  /* those of them that arrived before this one */
byte other;           /* scratch, like the next: zero between steps */
byte overtaken;

inline arrive()
{
    ahead[me] = arrived;
    arrived = arrived | (1 << me)
}

inline check_order()
{
    for (other : 0 .. WORKERS - 1) {
        if
        :: (ahead[me] >> other) & 1 && (mode == EXCLUSIVE || modes[other] == EXCLUSIVE) ->
            overtaken++
        :: else
        fi;
        ahead[other] = ahead[other] & ~(1 << me)
    }
    other = 0;
#ifndef IGNORE_ORDER
    assert(overtaken == 0);
#endif
    overtaken = 0;
    ahead[me] = 0;
    arrived = arrived & ~(1 << me)
}
