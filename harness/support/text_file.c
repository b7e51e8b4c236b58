#include "harness/support/text_file.h"

#include "harness/support/memory.h"
#include "harness/support/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Several times the line of a trial with the most workers. */
enum { MAX_LINE_BYTES = 1 << 20 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

/* Unlike getline, this cannot be made to swallow a huge file that has no line ends. */
static size_t next_line(FILE *stream, char *buffer)
{
    size_t length = 0;
    int byte = 0;
    while (byte != '\n' && length <= MAX_LINE_BYTES && (byte = getc_unlocked(stream)) != EOF) {
        buffer[length++] = (char)byte;
        if (byte == '\r' && ungetc(getc_unlocked(stream), stream) != '\n')
            break;
    }
    buffer[length] = '\0';
    return length;
}

static bool clean_line(char *buffer, size_t length, struct text_line *line, struct error *error)
{
    if (strlen(buffer) != length)
        return FAIL(error, "a zero byte: the file is damaged, or is not UTF-8 text (if it was "
                           "saved as UTF-16, save it as UTF-8)");
    if (length > MAX_LINE_BYTES)
        return FAIL(error, "the line is longer than the limit of %d bytes", MAX_LINE_BYTES);
    line->terminated = strchr("\r\n", buffer[length - 1]) != NULL;
    if (strncmp(buffer, byte_order_mark, strlen(byte_order_mark)) == 0)
        buffer += strlen(byte_order_mark);
    line->text = trim(buffer);
    return true;
}

bool read_lines(FILE *stream, const char *name, size_t max_bytes, line_reader *reader, void *state,
                struct error *error)
{
    struct stat file = {0};
    fstat(fileno(stream), &file);
    char *buffer = allocated(malloc(MAX_LINE_BYTES + 2));
    struct text_line line = {0};
    bool ok = true;
    size_t length = 0;
    while (ok && (length = next_line(stream, buffer)) > 0) {
        line.number++;
        if ((size_t)file.st_size > max_bytes || line.offset + length > max_bytes)
            ok = FAIL(error, "%s is larger than the limit of %zu MiB", name, max_bytes >> 20);
        else if (!clean_line(buffer, length, &line, error) ||
                 (*line.text && !reader(state, &line, error)))
            ok = FAIL_WITHIN(error, "%s:%zu", name, line.number);
        line.offset += length;
    }
    if (ok && ferror(stream))
        ok = FAIL(error, "cannot read %s: %s", name, strerror(errno));
    free(buffer);
    return ok;
}

bool read_lines_of_path(const char *path, size_t max_bytes, line_reader *reader, void *state,
                        struct error *error)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return FAIL(error, "cannot open %s: %s", path, strerror(errno));
    bool ok = read_lines(stream, path, max_bytes, reader, state, error);
    fclose(stream);
    return ok;
}
