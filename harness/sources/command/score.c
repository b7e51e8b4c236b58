#include "harness/sources/command/score.h"

#include "harness/process/program.h"
#include "harness/support/memory.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* POSIX has no \d, and would quietly take it for the letter. */
static const char *with_digit_classes(const char *pattern)
{
    const char *result = "";
    for (bool in_brackets = false; *pattern; pattern++) {
        bool digit = strncmp(pattern, "\\d", 2) == 0;
        int length = *pattern == '\\' && pattern[1] && (digit || !in_brackets) ? 2 : 1;
        result = digit ? keep_format("%s%s", result, in_brackets ? "0-9" : "[0-9]")
                       : keep_format("%s%.*s", result, length, pattern);
        in_brackets = *pattern == '[' || (in_brackets && *pattern != ']');
        pattern += length - 1;
    }
    return result;
}

static bool compile(regex_t *expression, const char *pattern, struct error *error)
{
    char cause[128];
    int status = regcomp(expression, with_digit_classes(pattern), REG_EXTENDED | REG_NEWLINE);
    regerror(status, expression, cause, sizeof cause);
    return status == 0 ||
           FAIL(error, "--score: '%s' is no POSIX extended regular expression: %s", pattern, cause);
}

bool score_check(const char *pattern, struct error *error)
{
    regex_t expression;
    bool ok = compile(&expression, pattern, error);
    if (ok)
        regfree(&expression);
    return ok;
}

static const char *last_match(const regex_t *expression, const char *text)
{
    regoff_t length = (regoff_t)strlen(text);
    regmatch_t last = {-1, -1};
    regmatch_t groups[2] = {{0, length}};
    while (groups[0].rm_so < length &&
           regexec(expression, text, COUNT_OF(groups), groups, REG_STARTEND) == 0) {
        regmatch_t figure = groups[expression->re_nsub > 0];
        last = figure.rm_eo > figure.rm_so ? figure : last;
        groups[0] = (regmatch_t){groups[0].rm_eo + (groups[0].rm_eo == groups[0].rm_so), length};
    }
    return last.rm_so < 0
               ? NULL
               : trim(keep_format("%.*s", (int)(last.rm_eo - last.rm_so), text + last.rm_so));
}

/* A comma is dropped only before exactly three digits. */
static double number_in(const char *text)
{
    char *plain = KEEP(char, strlen(text) + 1);
    for (char *end = plain; *text; text++)
        if (*text != ',' || strspn(text + 1, "0123456789") != 3 || strcmp(plain, "0") == 0)
            *end++ = *text;
    char *rest = NULL;
    double number = strtod(plain, &rest);
    return rest == plain || *rest ? NAN : number;
}

bool score_find(const char *pattern, const char *output, double *score, struct error *error)
{
    regex_t expression;
    if (!compile(&expression, pattern, error))
        return false;
    const char *text = last_match(&expression, output);
    regfree(&expression);
    if (!text)
        return FAIL(
            error,
            "it exited with status 0 but printed no score that matches '%s'; its last output: %s",
            pattern, last_lines(output));
    *score = number_in(text);
    return (*score > 0 && isfinite(*score)) ||
           FAIL(error, "its score '%.60s' is not a positive number, so it has no ratio", text);
}
