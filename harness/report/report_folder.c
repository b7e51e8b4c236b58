#include "harness/report/report_folder.h"

#include "harness/support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void renderer(const struct document *document, FILE *stream);

static bool write_file(const char *path, const struct document *document, renderer *render,
                       struct error *error)
{
    FILE *stream = fopen(path, "we");
    if (stream) {
        render(document, stream);
        bool written = !ferror(stream);
        if (fclose(stream) == 0 && written)
            return true;
    }
    return FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static void render_svg(const struct document *one_figure, FILE *stream)
{
    fprintf(stream, "%s\n", one_figure->blocks[0].figure->svg);
}

/* Only names like ours go, so a drawing that the user put there stays. */
static bool clear_figures(const char *folder, struct error *error)
{
    DIR *listing = mkdir(folder, 0777) == 0 || errno == EEXIST ? opendir(folder) : NULL;
    if (!listing)
        return FAIL(error, "cannot use the folder %s: %s", folder, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        if (fnmatch("[0-9][0-9]-*.svg", entry->d_name, 0) == 0 &&
            unlinkat(dirfd(listing), entry->d_name, 0) != 0)
            ok = FAIL(error, "cannot remove %s/%s: %s", folder, entry->d_name, strerror(errno));
    closedir(listing);
    return ok;
}

bool write_report_folder(const struct analysis *analysis, const char *folder, struct error *error)
{
    const struct document *report = report_of(analysis, WITH_FIGURES);
    if (!make_folders(folder, error) ||
        !write_file(keep_format("%s/summary.txt", folder), report_of(analysis, IN_BRIEF),
                    render_text, error) ||
        !write_file(keep_format("%s/report.html", folder), report, render_html, error) ||
        !write_file(keep_format("%s/report.md", folder), report, render_markdown, error) ||
        !clear_figures(keep_format("%s/figures", folder), error))
        return false;
    for (size_t i = 0; i < report->block_count; i++) {
        struct block *block = &report->blocks[i];
        if (block->kind == BLOCK_FIGURE &&
            !write_file(keep_format("%s/figures/%s.svg", folder, block->figure->name),
                        &(struct document){block, 1}, render_svg, error))
            return false;
    }
    return true;
}
