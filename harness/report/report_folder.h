/* A report as the files of a folder. */
#ifndef LOCKBENCH_HARNESS_REPORT_REPORT_FOLDER_H
#define LOCKBENCH_HARNESS_REPORT_REPORT_FOLDER_H

#include "harness/report/content/report.h"
#include "harness/support/files.h"

/*
 * Writes report.html, report.md, summary.txt and figures/NAME.svg into a folder, and
 * removes the figures of an earlier report.
 */
bool write_report_folder(const struct analysis *analysis, const char *folder, struct error *error);

#endif
