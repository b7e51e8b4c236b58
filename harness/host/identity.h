/* What kind of machine this is, from /proc and /sys under a root, which is "" but in tests. */
#ifndef LOCKBENCH_HARNESS_HOST_IDENTITY_H
#define LOCKBENCH_HARNESS_HOST_IDENTITY_H

#include <stdbool.h>

const char *host_cpu_model(const char *root);
/* NULL means that none was seen, which does not rule one out. */
const char *host_hypervisor(const char *root);
bool host_is_emulated(void);

#endif
