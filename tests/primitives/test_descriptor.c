/* Each way in which a descriptor can be unsound, made from a sound one by a single change. */
#include "tests/primitives/rig.h"

static bool is_refused(const struct lb_primitive *primitive, const char *phrase)
{
    struct conformance_subject subject = {.primitive = primitive};
    return ends_as(CHECK_FAILED, phrase, "descriptor", &subject) &&
           ends_as(CHECK_FAILED, phrase, "exclusion", &subject);
}

#define ASSERT_REFUSED(field, value, phrase)                                                       \
    do {                                                                                           \
        struct lb_primitive changed = *builtin("lwlock");                                          \
        changed.field = (value);                                                                   \
        CU_ASSERT(is_refused(&changed, phrase));                                                   \
    } while (0)

static void identity_must_be_complete(void)
{
    ASSERT_REFUSED(version, LB_PRIMITIVE_VERSION + 1, "LB_PRIMITIVE_HEADER");
    ASSERT_REFUSED(size, 8, "LB_PRIMITIVE_HEADER");
    ASSERT_REFUSED(name, "", "the name");
    ASSERT_REFUSED(name, "one,two", "the name");
    ASSERT_REFUSED(name, "all", "the name");
    ASSERT_REFUSED(summary, NULL, "summary");
}

static void layout_must_be_possible(void)
{
    ASSERT_REFUSED(lock_size, 0, "lock_size");
    ASSERT_REFUSED(lock_alignment, 0, "lock_alignment");
    ASSERT_REFUSED(lock_alignment, 12, "lock_alignment");
    ASSERT_REFUSED(lock_alignment, (size_t)2 * LB_MAX_LOCK_ALIGNMENT, "lock_alignment");
}

static void operations_must_match_claims(void)
{
    ASSERT_REFUSED(acquire, NULL, "required");
    ASSERT_REFUSED(release, NULL, "required");
    ASSERT_REFUSED(try_acquire, NULL, "LB_TRY");
    ASSERT_REFUSED(acquire_shared, NULL, "LB_SHARED_MODE");
    ASSERT_REFUSED(release_shared, NULL, "LB_SHARED_MODE");
    ASSERT_REFUSED(capabilities, LB_SHARED_MODE, "LB_TRY");
    ASSERT_REFUSED(capabilities, LB_TRY, "LB_SHARED_MODE");
    ASSERT_REFUSED(capabilities, UINT32_MAX, "unknown");
}

static void parameters_must_be_usable(void)
{
    const struct lb_param sound = {"spins", "how many", LB_PARAM_INTEGER, "5", 0, 9, NULL};
    struct lb_param params[LB_MAX_PARAMS + 2] = {sound};
    params[0].default_text = "10";
    ASSERT_REFUSED(params, params, "bad default");
    params[0].default_text = NULL;
    ASSERT_REFUSED(params, params, "a default");
    params[0] = sound;
    params[0].type = LB_PARAM_CHOICE;
    ASSERT_REFUSED(params, params, "no choices");
    params[0] = params[1] = sound;
    ASSERT_REFUSED(params, params, "twice");
    for (size_t i = 0; i <= LB_MAX_PARAMS; i++)
        params[i] = sound;
    ASSERT_REFUSED(params, params, "the limit");
}

static const char *never_available(void)
{
    return "needs another CPU";
}

static void an_unavailable_lock_is_skipped(void)
{
    struct lb_primitive primitive = *builtin("lwlock");
    primitive.unavailable = never_available;
    struct conformance_subject subject = {.primitive = &primitive};
    CU_ASSERT(ends_as(CHECK_SKIPPED, "needs another CPU", "exclusion", &subject));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(identity_must_be_complete),      TEST_CASE(layout_must_be_possible),
        TEST_CASE(operations_must_match_claims),   TEST_CASE(parameters_must_be_usable),
        TEST_CASE(an_unavailable_lock_is_skipped),
    };
    return RUN_SUITE("descriptor", cases);
}
