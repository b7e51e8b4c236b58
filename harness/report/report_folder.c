#include "harness/report/report_folder.h"

#include "harness/process/program.h"
#include "harness/report/plots/script.h"
#include "harness/support/files.h"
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

static void render_verbatim(const struct document *one_block, FILE *stream)
{
    fputs(one_block->blocks[0].text, stream);
}

/* Only names like ours go, so a drawing that the user put there stays. */
static bool clear_figures(const char *folder, struct error *error)
{
    DIR *listing = mkdir(folder, 0777) == 0 || errno == EEXIST ? opendir(folder) : NULL;
    if (!listing)
        return FAIL(error, "cannot use the folder %s: %s", folder, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        if (fnmatch("[0-9][0-9]-*.@(svg|pdf|csv|gp)", entry->d_name, FNM_EXTMATCH) == 0 &&
            unlinkat(dirfd(listing), entry->d_name, 0) != 0)
            ok = FAIL(error, "cannot remove %s/%s: %s", folder, entry->d_name, strerror(errno));
    closedir(listing);
    return ok;
}

/* The PDFs come from the scripts that are kept, so those are known to work. */
static bool write_figures(const struct document *report, const char *folder, struct error *error)
{
    struct words loads = {0};
    for (size_t i = 0; i < report->block_count; i++) {
        if (report->blocks[i].kind != BLOCK_FIGURE)
            continue;
        const struct figure *figure = report->blocks[i].figure;
        const char *const files[][2] = {{"svg", keep_format("%s\n", figure->svg)},
                                        {"csv", figure->data},
                                        {"gp", figure->script}};
        for (size_t j = 0; j < COUNT_OF(files); j++)
            if (!write_file(keep_format("%s/%s.%s", folder, figure->name, files[j][0]),
                            &(struct document){&(struct block){.text = files[j][1]}, 1},
                            render_verbatim, error))
                return false;
        words_add(&loads, keep_format("load '%s.gp'\nreset\n", figure->name));
    }
    struct program gnuplot = {.arguments = WORDS("gnuplot", "--default-settings"),
                              .input =
                                  keep_format("cd %s\n%s", gnuplot_string(absolute_path(folder)),
                                              words_join(&loads, ""))};
    struct error problem;
    if (loads.count > 0 && !program_run(&gnuplot, DRAWING_DEADLINE_NS, &problem))
        fprintf(stderr, "harness: the figures have no PDF: %s\n", printable(problem.message));
    return true;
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
    return write_figures(report, keep_format("%s/figures", folder), error);
}
