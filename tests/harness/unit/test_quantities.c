/* Times, numbers and lists, as typed and as shown. */
#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "harness/support/quantity.h"
#include "harness/support/words.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

static struct error error;

static void times_are_read_in_every_unit(void)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {
        {"0", 0},
        {"0ms", 0},
        {"7ns", 7},
        {"1.5us", 1500},
        {"2\u00b5s", 2000},
        {"2\u03bcs", 2000},
        {"25 ms", 25000000},
        {".1s", 100000000},
        {"1e3ns", 1000},
        {"4.35us", 4350},
        {"1min", 60000000000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t ns = -1;
        CU_ASSERT(parse_time(cases[i].text, 0, 60 * NS_PER_S, &ns, &error));
        CU_ASSERT_EQUAL(ns, cases[i].ns);
    }
}

static void bad_times_are_refused_with_the_reason(void)
{
    static const char *const cases[][2] = {
        {"5", "needs a unit"},      {"5mss", "needs a unit"}, {"1,5ms", "needs a unit"},
        {"", "not a time"},         {"ms", "not a time"},     {"nans", "not a time"},
        {"infs", "not a time"},     {"0x10ns", "not a time"}, {"-1ns", "out of range"},
        {"1e999s", "out of range"}, {"61s", "out of range"},  {"0.4ns", "less than a nanosecond"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CU_ASSERT_FALSE(parse_time(cases[i][0], 0, 60 * NS_PER_S, &(int64_t){0}, &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, cases[i][1]));
    }
}

static void whole_numbers_are_decimal_and_bounded(void)
{
    int64_t value = 0;
    CU_ASSERT(parse_integer("010", 1, 10, &value, &error) && value == 10);
    CU_ASSERT(parse_integer("9223372036854775807", 0, INT64_MAX, &value, &error) &&
              value == INT64_MAX);
    CU_ASSERT(parse_integer("1.1K", 0, INT64_MAX, &value, &error) && value == 1100);
    CU_ASSERT(parse_integer("1e3", 0, INT64_MAX, &value, &error) && value == 1000);
    static const char *const bad[] = {
        "", " 1", "1.5", "1e30", "0x1", "1.0001k", "1kk", "-1", "9223372036854775808",
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CU_ASSERT_FALSE(parse_integer(bad[i], 0, INT64_MAX, &value, &error));
}

static void shares_may_be_percentages(void)
{
    double value = 0;
    CU_ASSERT(parse_real("5%", 0, 1, &value, &error) && value == 0.05);
    CU_ASSERT(parse_real("1e-3", 0, 1, &value, &error) && value == 0.001);
    CU_ASSERT(parse_real("-0", 0, 1, &value, &error) && !signbit(value));
    static const char *const bad[] = {"", "%", "nan", "inf", "0x1", "0,5", "5%%", "101%", "-0.1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CU_ASSERT_FALSE(parse_real(bad[i], 0, 1, &value, &error));
}

static void rounding_carries_into_the_next_unit(void)
{
    const char *const cases[][2] = {
        {format_number(9999), "9999"},       {format_number(45.64), "45.6"},
        {format_number(999499), "999 k"},    {format_number(999500), "1.00 M"},
        {format_number(9.996e6), "10.0 M"},  {format_number(NAN), "-"},
        {format_time(999), "999 ns"},        {format_time(999.6), "1.00 us"},
        {format_time(1.5e9), "1.50 s"},      {format_time(NAN), "-"},
        {format_percent(0.123), "12.3%"},    {format_percent(1e-6), "<0.01%"},
        {format_ratio(0.98749), "0.987"},    {format_ratio(12.34), "12.3"},
        {format_ratio(INFINITY), "-"},       {format_exact_time(1500), "1500ns"},
        {format_exact_time(2000000), "2ms"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CU_ASSERT_STRING_EQUAL(cases[i][0], cases[i][1]);
}

static void lists_lose_their_spaces_and_have_no_gaps(void)
{
    struct words words = {0};
    CU_ASSERT(words_split(&words, " a, b c ,d", &error));
    CU_ASSERT_STRING_EQUAL(words_join(&words, "|"), "a|b c|d");
    CU_ASSERT_STRING_EQUAL(words_in_prose(&words, "or"), "a, b c or d");
    static const char *const bad[] = {"", ",", "a,", ",a", "a, ,b"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CU_ASSERT_FALSE(words_split(&words, bad[i], &error));
}

static void a_misspelt_name_gets_the_nearest(void)
{
    struct words names = words_of((const char *const[]){"futex", "tas-isb", "ttas-isb", NULL});
    static const char *const cases[][2] = {{"ftuex", "mean 'futex'"},
                                           {"TTAS", "mean 'ttas-isb'?"},
                                           {"tas_ibs", "mean 'tas-isb'?"},
                                           {"ticket", "'ticket'; choose from"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CU_ASSERT_FALSE(name_choose(&names, "lock", cases[i][0], &(size_t){0}, &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, cases[i][1]));
    }
}

static void text_for_a_shell_stays_one_word(void)
{
    CU_ASSERT_STRING_EQUAL(shell_quoted("--set=a=1,2"), "--set=a=1,2");
    CU_ASSERT_STRING_EQUAL(shell_quoted(""), "''");
    CU_ASSERT_STRING_EQUAL(shell_quoted("it's $HOME"), "'it'\\''s $HOME'");
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(times_are_read_in_every_unit),
        TEST_CASE(bad_times_are_refused_with_the_reason),
        TEST_CASE(whole_numbers_are_decimal_and_bounded),
        TEST_CASE(shares_may_be_percentages),
        TEST_CASE(rounding_carries_into_the_next_unit),
        TEST_CASE(lists_lose_their_spaces_and_have_no_gaps),
        TEST_CASE(a_misspelt_name_gets_the_nearest),
        TEST_CASE(text_for_a_shell_stays_one_word),
    };
    return RUN_SUITE("quantities", cases);
}
