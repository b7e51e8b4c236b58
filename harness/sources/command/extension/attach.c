#include "harness/sources/command/extension/attach.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct real_functions real;

static void *next_definition(const char *name)
{
#ifdef __x86_64__
    /* Older loaders would give these in a form that was replaced in 2003. */
    if (strstr(name, "_cond_") && !strstr(name, "clock"))
        return dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
#endif
    return dlsym(RTLD_NEXT, name);
}

void *attach(void)
{
#define FIND(name) real.name = (__typeof__(real.name))next_definition("pthread_" #name);
    EACH_REAL_FUNCTION(FIND)
    const char *path = getenv(CONTROL_VARIABLE);
    /* The C library's open and close are cancellation points, and a lock function is none. */
    int file = path ? (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    struct control *control = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_NORESERVE, file, 0);
    syscall(SYS_close, file);
    if (control == MAP_FAILED)
        return NULL;
    atomic_fetch_add(&control->processes, 1);
    return control;
}

int real_acquire(void *lock, enum lock_mode mode, struct patience patience)
{
    if (patience.until)
        return mode == MODE_MUTEX
                   ? real.mutex_clocklock(lock, patience.clock, patience.until)
                   : (mode == MODE_READ ? real.rwlock_clockrdlock : real.rwlock_clockwrlock)(
                         lock, patience.clock, patience.until);
    if (mode == MODE_MUTEX)
        return (patience.none ? real.mutex_trylock : real.mutex_lock)(lock);
    if (mode == MODE_READ)
        return (patience.none ? real.rwlock_tryrdlock : real.rwlock_rdlock)(lock);
    return (patience.none ? real.rwlock_trywrlock : real.rwlock_wrlock)(lock);
}

bool thread_is_gone(pid_t process, pid_t thread)
{
    return tgkill(process, thread, 0) != 0 && errno == ESRCH;
}
