/* Scopes, numberings and named values. */
#include "harness/support/memory.h"
#include "harness/support/numbering.h"
#include "harness/support/values.h"
#include "tests/support/suite.h"

#include <malloc.h>
#include <string.h>

static void a_scope_frees_its_own_memory_and_no_other(void)
{
    const char *outside = keep_text("outside");
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < 1000; i++) {
        struct scope outer = scope_begin();
        const char *own = keep_format("%10000d", i);
        struct scope inner = scope_begin();
        KEEP(char, 10000);
        scope_end(inner);
        CU_ASSERT_EQUAL(strlen(own), 10000);
        scope_end(outer);
    }
    CU_ASSERT(mallinfo2().uordblks < before + 100000);
    CU_ASSERT_STRING_EQUAL(outside, "outside");
}

static void texts_keep_their_numbers_as_the_table_grows(void)
{
    struct numbering numbering = {0};
    CU_ASSERT_EQUAL(numbering_find(&numbering, "absent"), 0);
    for (size_t pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < 1000; i++)
            CU_ASSERT_EQUAL(number_of(&numbering, keep_format("%zu", i)), i);
    CU_ASSERT_EQUAL(numbering_find(&numbering, "absent"), 1000);
}

static void keys_ignore_order_and_tell_kinds_apart(void)
{
    struct named_values first = {0};
    struct named_values second = {0};
    named_set(&first, "a", number_value(1));
    named_set(&first, "b", text_value("x"));
    named_set(&second, "b", text_value("x"));
    named_set(&second, "a", integer_value(1));
    CU_ASSERT(named_equal(&first, &second));
    CU_ASSERT_STRING_EQUAL(named_key(&first, NULL), named_key(&second, NULL));
    named_set(&second, "a", text_value("1"));
    CU_ASSERT_FALSE(named_equal(&first, &second));
    CU_ASSERT_STRING_NOT_EQUAL(named_key(&first, NULL), named_key(&second, NULL));
    CU_ASSERT_STRING_EQUAL(named_key(&first, "a"), named_key(&second, "a"));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(a_scope_frees_its_own_memory_and_no_other),
        TEST_CASE(texts_keep_their_numbers_as_the_table_grows),
        TEST_CASE(keys_ignore_order_and_tell_kinds_apart),
    };
    return RUN_SUITE("support", cases);
}
