/* Forced on every file of the locks to make the control: the real code, with no release order. */
#include <stdatomic.h>

#define memory_order_release memory_order_relaxed
