/* The fuzz targets on seeded damage to their samples. A broken property aborts. */
#include "harness/support/memory.h"
#include "primitives/primitive.h"
#include "tests/harness/fuzz/mutation.h"
#include "tests/harness/fuzz/targets.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { CAPACITY = 1 << 16 };

static size_t damage(char *text, size_t length, uint64_t *random)
{
    size_t position = lb_random(random) % (length + 1);
    switch (lb_random(random) % 8) {
    case 0:
        return position;
    case 1:
        text[position] = (char)lb_random(random);
        return length;
    default:
        return replace_a_value(text, length, CAPACITY, random);
    }
}

static void drive(fuzz_target *target, const char *pattern, int inputs_per_sample)
{
    static char sample[CAPACITY + 1];
    static char text[CAPACITY + 1];
    size_t outcomes[2] = {0};
    glob_t paths;
    CU_ASSERT_EQUAL_FATAL(glob(keep_format("%s/%s", SOURCE_FOLDER, pattern), 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *stream = allocated(fopen(paths.gl_pathv[i], "r"));
        size_t sample_length = fread(sample, 1, CAPACITY, stream);
        fclose(stream);
        uint64_t random = i;
        for (int input = 0; input < inputs_per_sample; input++) {
            size_t length = sample_length;
            memcpy(text, sample, length);
            for (int edits = input % 4; edits > 0; edits--)
                length = damage(text, length, &random);
            text[length] = '\0';
            outcomes[target(text, length)] += input % 4 > 0;
        }
    }
    globfree(&paths);
    /* Damage that was always refused, or never, would have tested little. */
    printf("%zu refused, %zu accepted ... ", outcomes[false], outcomes[true]);
    CU_ASSERT(outcomes[false] >= 10 && outcomes[true] >= 10);
}

static void numbers_times_and_lists(void)
{
    drive(fuzz_quantities, "tests/harness/fuzz/samples/quantities/*", 1000);
}

static void requests(void)
{
    drive(fuzz_request, "tests/harness/fuzz/samples/request/*", 600);
}

static void result_records(void)
{
    drive(fuzz_records, "tests/harness/fixtures/*.jsonl", 60);
}

static void study_files(void)
{
    drive(fuzz_study, "harness/study/studies/*.study", 30);
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(numbers_times_and_lists),
        TEST_CASE(requests),
        TEST_CASE(result_records),
        TEST_CASE(study_files),
    };
    return RUN_SUITE("parsers", cases);
}
