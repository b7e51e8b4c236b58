#include "harness/study/study.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/params.h"
#include "harness/plan/spelling.h"
#include "harness/results/statement_rates.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "harness/support/quantity.h"
#include "harness/support/text_file.h"

#include <string.h>

#define DEFAULT_BUDGET_NS (120 * NS_PER_S)
#define STATEMENTS_SHARE 0.15
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

const char *const part_switch_names[] = {"optional",  "contended",  "interaction", "ranking",
                                         "challenge", "supporting", NULL};

struct parser {
    struct study *study;
    struct study_part common; /* what stands before the first part, and applies to all */
};

static bool begin_part(struct parser *parser, const struct text_line *line, struct error *error)
{
    struct study *study = parser->study;
    size_t length = strlen(line->text);
    const char *name = trim(keep_format("%.*s", (int)length - 2, line->text + 1));
    if (line->text[length - 1] != ']' || !*name || name[strspn(name, NAME_CHARACTERS)])
        return FAIL(error, "a part begins with [NAME], of letters, digits, '-' and '_'");
    if (strncmp(name, "confirm-", strlen("confirm-")) == 0)
        return FAIL(error, "names that begin with 'confirm-' are kept for the long windows");
    for (size_t i = 0; i < study->part_count; i++)
        if (strcmp(study->parts[i].name, name) == 0)
            return FAIL(error, "[%s] already began on line %zu", name, study->parts[i].line_number);
    if (study->part_count == MAX_STUDY_PARTS)
        return FAIL(error, "more than the limit of %d parts", MAX_STUDY_PARTS);
    struct study_part *part = APPEND(study->parts, study->part_count);
    *part = parser->common;
    part->name = name;
    part->line_number = line->number;
    part->arguments = (struct words){0};
    words_add_all(&part->arguments, &parser->common.arguments);
    return true;
}

static bool add_prose(const char **prose, const char *text)
{
    *prose = *prose ? keep_format("%s %s", *prose, text) : keep_text(text);
    return true;
}

static bool set_switch(bool *state, const char *key, const char *text, struct error *error)
{
    union lb_value value = {0};
    struct lb_param param = {.name = key, .type = LB_PARAM_CHOICE, .choices = LB_OFF_ON};
    bool ok = param_parse(&param, text, &value, error);
    *state = value.integer;
    return ok;
}

static bool choose_key(const char **typed, struct error *error)
{
    struct words keys = words_of((const char *const[]){
        "title", "question", "limit", "published", "share", "if-available", "pgbench", "with",
        "without", "default-budget", "published-workers", NULL});
    struct words options = request_option_names();
    for (size_t i = 0; i < options.count; i++)
        words_add(&keys, options.items[i]);
    for (size_t i = 0; i < PART_SWITCH_COUNT; i++)
        words_add(&keys, part_switch_names[i]);
    const char *key = *typed = name_among(&keys, *typed);
    if (strcmp(key, "runs") == 0)
        return FAIL(error, "a study's --budget decides its rounds, so leave out 'runs'");
    if (strcmp(key, "seed") == 0 || strcmp(key, "cpus") == 0 || strcmp(key, "pg-config") == 0 ||
        strcmp(key, "budget") == 0 || strcmp(key, "plugin") == 0 || strcmp(key, "cflags") == 0)
        return FAIL(error, "give --%s on the command line, not in the study", key);
    if (strcmp(key, "command") == 0)
        return FAIL(error, "a study runs no command; use harness [OPTION...] -- COMMAND");
    size_t position = 0;
    return name_choose(&keys, "key", key, &position, error);
}

static bool add_available(struct study_part *part, const char *list, struct error *error)
{
    struct words names = {0};
    struct error absent;
    bool ok = words_split(&names, list, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        const struct lb_primitive *primitive = catalog_find_primitive(names.items[i], &absent);
        if (primitive)
            words_add(&part->arguments, keep_format("--primitive=%s", primitive->name));
    }
    return ok;
}

static bool set_in_part(struct study_part *part, const char *key, const char *text,
                        struct error *error)
{
    if (strcmp(key, "share") == 0)
        return parse_real(text, 0.001, 1000, &part->share, error) || FAIL_WITHIN(error, "share");
    if (strcmp(key, "with") == 0 || strcmp(key, "without") == 0) {
        struct words options = request_option_names();
        size_t position = 0;
        *(strcmp(key, "with") == 0 ? &part->with : &part->without) =
            name_among(&options, keep_text(text));
        return name_choose(&options, "option", text, &position, error);
    }
    if (strcmp(key, "published-workers") == 0) {
        part->published_workers = (struct words){0};
        return words_split(&part->published_workers, text, error);
    }
    if (strcmp(key, "if-available") == 0)
        return add_available(part, text, error);
    for (size_t i = 0; i < PART_SWITCH_COUNT; i++)
        if (strcmp(key, part_switch_names[i]) == 0)
            return set_switch(&part->switches[i], key, text, error);
    const char *compared =
        request_option(&(struct request){.arguments = part->arguments}, "compare");
    if (!(text = standard_spelling(key, text, compared, error)))
        return FAIL_WITHIN(error, "%s", key);
    words_add(&part->arguments, keep_format("--%s=%s", key, text));
    struct request trial = request_empty(NULL);
    return request_set(&trial, key, text, error);
}

static bool set(struct parser *parser, const char *key, const char *text, struct error *error)
{
    struct study *study = parser->study;
    struct study_part *part = study->part_count ? &study->parts[study->part_count - 1] : NULL;
    if (strcmp(key, "title") == 0)
        return add_prose(&study->title, text);
    if (strcmp(key, "question") == 0)
        return add_prose(part ? &part->question : &study->question, text);
    if (strcmp(key, "published") == 0)
        return words_split(&study->published, text, error);
    if (strcmp(key, "pgbench") == 0)
        return set_switch(&study->pgbench, key, text, error);
    if (strcmp(key, "default-budget") == 0)
        return parse_time(text, NS_PER_S, LONGEST_BUDGET_NS, &study->default_budget_ns, error);
    if (strcmp(key, "limit") != 0)
        return set_in_part(part ? part : &parser->common, key, text, error);
    words_add(&study->limits, keep_text(text));
    return true;
}

static bool parse_line(void *state, const struct text_line *line, struct error *error)
{
    /* Mail and web pages leave no-break spaces. */
    for (char *space; (space = strstr(line->text, "\u00a0"));)
        *(char *)memmove(space, space + 1, strlen(space)) = ' ';
    char *text = trim(line->text);
    if (*text == '#' || !*text)
        return true;
    if (*text == '[')
        return begin_part(state, &(struct text_line){.text = text, .number = line->number}, error);
    const char *key = trim(strsep(&text, "="));
    if (!text || !*key || !*trim(text))
        return FAIL(error, "expected KEY = VALUE, [PART] or a # comment");
    return choose_key(&key, error) && set(state, key, unquoted(text), error);
}

static const char *name_of_source(const char *source)
{
    const char *file = basename(source);
    return keep_format("%.*s", (int)(*file ? 1 + strcspn(file + 1, ".") : 0), file);
}

static void add_statements_part(struct study *study)
{
    double total_share = 0;
    for (size_t i = 0; i < study->part_count; i++) {
        if (strcmp(study->parts[i].name, STATEMENTS_PART) == 0)
            return;
        total_share += study->parts[i].share;
    }
    *APPEND(study->parts, study->part_count) = (struct study_part){
        .name = STATEMENTS_PART,
        .question = "How long does a real statement take, and what does recording it cost?",
        .share = STATEMENTS_SHARE * total_share,
        .switches = {[PART_SUPPORTING] = true},
        .arguments = WORDS("--workload=pgbench", "--set=pgss=off,on,planning", "--compare=pgss"),
    };
}

struct study *study_parse(const char *source, const char *text, size_t length, struct error *error)
{
    struct study *study = KEEP(struct study, 1);
    *study = (struct study){.name = name_of_source(source),
                            .source = source,
                            .text = text,
                            .default_budget_ns = DEFAULT_BUDGET_NS};
    struct parser parser = {study, {.name = "main", .line_number = 1, .share = 1}};
    FILE *stream = allocated(fmemopen((char *)text, length, "r"));
    bool ok = read_lines(stream, source, MAX_STUDY_BYTES, parse_line, &parser, error);
    fclose(stream);
    if (ok && !study->question)
        ok = FAIL(error, "%s: a study needs a line 'question = ...' before its first part", source);
    if (study->part_count == 0)
        *APPEND(study->parts, study->part_count) = parser.common;
    if (study->pgbench)
        add_statements_part(study);
    study->title = study->title ? study->title : study->name;
    return ok ? study : NULL;
}
