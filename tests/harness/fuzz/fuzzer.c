/* libFuzzer's entry points, for the target that the build names in TARGET. */
#include "harness/support/memory.h"
#include "tests/harness/fuzz/mutation.h"
#include "tests/harness/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    return seed % 4 ? replace_a_value((char *)data, size, capacity, &(uint64_t){seed})
                    : LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = allocated(calloc(size + 1, 1));
    TARGET(memcpy(text, data, size), size);
    free(text);
    return 0;
}
