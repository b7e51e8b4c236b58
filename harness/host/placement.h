/* The choices of where workers run and where their memory lies. */
#ifndef LOCKBENCH_HARNESS_HOST_PLACEMENT_H
#define LOCKBENCH_HARNESS_HOST_PLACEMENT_H

enum pin_policy { PIN_SCATTER, PIN_COMPACT, PIN_CORE, PIN_NONE, PIN_POLICY_COUNT };
enum memory_place { MEMORY_FIRST, MEMORY_LAST, MEMORY_INTERLEAVED, MEMORY_BY_TOUCH };
enum page_kind { PAGES_SMALL, PAGES_TRANSPARENT, PAGES_HUGE };

#endif
