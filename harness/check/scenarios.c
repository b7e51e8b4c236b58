/* What the explorer makes workers do; exploration.h explains the letters. Smaller ones come first.
 */
#include "harness/check/explore.h"

#define SCENARIOS(...) ((const struct scenario[]){__VA_ARGS__, {.scripts = {NULL}}})
#define RUN(...) .scripts = {__VA_ARGS__}

const struct explored_check explored_checks[] = {
    {"explore", "exclusion, memory ordering and progress", 0,
     SCENARIOS({RUN("Wu", "Wu")}, {RUN("WuWu", "WuWu")}, {RUN("WuWu", "Wu", "Wu")},
               {RUN("W++uWu", "WuWu", "Wu")}, {RUN("W+++u", "Wu", "Wu", "Wu")},
               {RUN("WBub", "BbWu", "WBbu")}, {RUN("WuWu", "Wu", "Wu"), .earlier_turns = 65534},
               {RUN("TuWu", "WuTu"), .claims = LB_TRY},
               {RUN("WuWu", "TuTu", "Wu"), .claims = LB_TRY})},
    {"explore-shared", "readers overlap, and never with a writer", LB_SHARED_MODE,
     SCENARIOS({RUN("RuWu", "WuRu")}, {RUN("Rmu", "Rmu")}, {RUN("W++u", "Rmu", "Rmu")},
               {RUN("RuRu", "Ru", "WuWu")}, {RUN("R+++u", "Wu", "Ru", "Wu")},
               {RUN("W+++u", "Ru", "Wu", "Ru")}, {RUN("RuRu", "TuWu", "Ru"), .claims = LB_TRY})},
    {"explore-fifo", "waiters enter in order of arrival", LB_FIFO,
     SCENARIOS({RUN("W++uWu", "WuWu", "Wu")}, {RUN("W+++uWu", "Wu", "Wu", "Wu")},
               {RUN("R+++uRu", "Wu", "Ru", "Wu"), .claims = LB_SHARED_MODE},
               {RUN("W+++uRu", "Ru", "Wu", "Ru"), .claims = LB_SHARED_MODE})},
    {"explore-free", "the last user may free the lock at once", LB_SAFE_TO_FREE,
     SCENARIOS({RUN("Wuf", "Wuf")}, {RUN("W++uf", "WuWuf", "Wuf")}, {RUN("Wuf", "Wuf", "Wuf")},
               {RUN("RuWuf", "RuWuf"), .claims = LB_SHARED_MODE})},
    {0},
};
