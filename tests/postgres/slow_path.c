/* The shape of a server's slow path, under the names that build_server.sh edits and looks for. */
#include <unistd.h>

#ifdef __x86_64__
typedef unsigned char slock_t;
#else
typedef int slock_t;
#endif

#define TAS(lock) __sync_lock_test_and_set(lock, 1)
#define TAS_SPIN(lock) TAS(lock)
#define SPIN_DELAY() ((void)0)
#define MIN_SPINS_PER_DELAY 10

struct waiter {
    int spins;
    int sleeps;
};

void perform_spin_delay(struct waiter *waiter);
int s_lock(volatile slock_t *lock);

int spin_limit = MIN_SPINS_PER_DELAY;

__attribute__((noinline)) void perform_spin_delay(struct waiter *waiter)
{
    SPIN_DELAY();
    if (++waiter->spins % spin_limit == 0)
        waiter->sleeps += usleep(1000) == 0;
}

__attribute__((noinline)) int s_lock(volatile slock_t *lock)
{
    struct waiter waiter = {0};
    while (TAS_SPIN(lock))
        perform_spin_delay(&waiter);
    spin_limit += waiter.sleeps ? -1 : 1;
    return waiter.sleeps;
}

int main(void)
{
    static slock_t lock;
    return s_lock(&lock);
}
