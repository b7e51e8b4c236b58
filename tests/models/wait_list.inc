/*
 * primitives/lwlock/wait_list.c. The state word is split into its fields; a d_step that touches
 * them is one atomic operation, or the compare-and-swap that ends a loop of them. Work on
 * the list, which only the holder of the list lock can see, shares a step with its neighbour.
 */
#define HAS_SHARED_MODE

byte readers;
byte writers;
bool list_locked;
bool release_ok = true;
bool has_waiters;

/* One list for each releaser's chosen waiters, and then the lock's. They share the links. */
#define WAITERS WORKERS
byte head[WORKERS + 1] = NOBODY;
byte tail[WORKERS + 1] = NOBODY;
byte previous[WORKERS] = NOBODY;
byte next[WORKERS] = NOBODY;
bool queued[WORKERS];
byte semaphore[WORKERS];

/* Scratch: zero between steps. */
byte cursor;
byte following;

#define LOCALS bool already_chosen; bool must_wake

#define admits(wanted) (writers == 0 && (wanted == SHARED || readers == 0))

inline count_holder(wanted, change)
{
    if
    :: wanted == EXCLUSIVE -> writers = writers + change
    :: else -> readers = readers + change
    fi
}

inline lock_list()
{
    !list_locked -> list_locked = true
}

inline append(list, who)
{
    previous[who] = tail[list];
    next[who] = NOBODY;
    if
    :: tail[list] == NOBODY -> head[list] = who
    :: else -> next[tail[list]] = who
    fi;
    tail[list] = who
}

inline enqueue()
{
    assert(list_locked && !queued[me] && semaphore[me] == 0);
    queued[me] = true;
    append(WAITERS, me)
}

/* Dead values are cleared, here and below, only so that equal states do not look different. */
inline dequeue(who)
{
    assert(list_locked && queued[who]);
    if
    :: previous[who] == NOBODY -> head[WAITERS] = next[who]
    :: else -> next[previous[who]] = next[who]
    fi;
    if
    :: next[who] == NOBODY -> tail[WAITERS] = previous[who]
    :: else -> previous[next[who]] = previous[who]
    fi;
    queued[who] = false;
    previous[who] = NOBODY;
    next[who] = NOBODY
}

inline choose(who)
{
    dequeue(who);
    append(me, who)
}

/* head[me] serves as the loop's variable. A waiter's links are read before its post. */
inline wake_chosen()
{
    do
    :: d_step {
           head[me] != NOBODY ->
           cursor = head[me];
           head[me] = next[cursor];
           tail[me] = NOBODY;
           previous[cursor] = NOBODY;
           next[cursor] = NOBODY;
           semaphore[cursor]++;
           cursor = 0
       }
    :: else -> break
    od
}

inline sleep()
{
    d_step { semaphore[me] > 0 -> semaphore[me]-- }
}
