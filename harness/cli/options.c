#include "harness/cli/options.h"

#include "harness/support/memory.h"

#define RUN FOR_COMMAND(COMMAND_RUN)
#define LIST FOR_COMMAND(COMMAND_LIST)
#define REPORT FOR_COMMAND(COMMAND_REPORT)
#define STUDY FOR_COMMAND(COMMAND_STUDY)
#define CHECK FOR_COMMAND(COMMAND_CHECK)
#define DOCTOR FOR_COMMAND(COMMAND_DOCTOR)
#define PROFILE FOR_COMMAND(COMMAND_PROFILE)
#define PLAN(takers) .commands = (takers), .shapes_plan = true

const struct option_entry option_entries[] = {
    {.help = "What to run:"},
    {"primitive", "A,B",
     "Locks, or all. The first is the baseline, and a name given twice is a control "
     "(ttas-isb,futex,lwlock)",
     PLAN(RUN | CHECK | LIST | REPORT)},
    {"workload", "A,B", "Workloads, or all (short)", PLAN(RUN)},
    {"workers", "N,M",
     "Worker counts, or a range like 1-4; 4x is four for each CPU, and sweep doubles up to the "
     "CPUs (sweep,4x)",
     PLAN(RUN | STUDY)},
    {"hold", "T,U", "Extra busy time inside the lock (0)", PLAN(RUN | STUDY)},
    {"think", "T,U", "Busy time between operations (the workload's own)", PLAN(RUN | STUDY)},
    {"rate", "N,M", "Open-loop arrivals a second; latency counts from the planned start",
     PLAN(RUN)},
    {"set", "NAME=V,W", "A parameter or condition from `harness list'; repeatable",
     PLAN(RUN | CHECK | STUDY)},
    {"isolation", "A,B", "process, thread, or backend of a private PostgreSQL server (process)",
     PLAN(RUN | CHECK)},

    {"pin", "A,B", "scatter, compact, core or none (scatter)", PLAN(RUN)},
    {"cpus", "LIST", "CPUs to use, such as 0,4-7 (all that are allowed)",
     PLAN(RUN | STUDY | DOCTOR | PROFILE)},
    {"plugin", "FILE", "More primitives or workloads, from a .c or a .so file; repeatable",
     PLAN(~PROFILE)},
    {"cflags", "FLAGS", "More flags for compiling a plugin", PLAN(~PROFILE)},

    {.help = "Real PostgreSQL servers, for --workload=pgbench:"},
    {"pg-config", "A,B",
     "The pg_config of each installation, for backends too (the one on the PATH)",
     PLAN(RUN | STUDY)},
    {"pg-source", "DIR", "Build the servers from this source, with each --patch or --primitive",
     PLAN(RUN | STUDY)},
    {"patch", "A,B", "Patch files, or none; one given twice is built twice, as a control",
     PLAN(RUN | STUDY)},
    {"server-cpus", "LIST", "The servers' CPUs (those of --cpus)", PLAN(RUN | STUDY)},
    {"client-cpus", "LIST", "pgbench's CPUs (those of --cpus)", PLAN(RUN | STUDY)},

    {.help = "Your own program, given after --. In its arguments, {workers} sweeps --workers:"},
    {"score", "REGEX", "Judge by the first group of the last match in its output, not by wall time",
     PLAN(RUN)},
    {"lower-is-better", NULL, "The score is a time or a cost", PLAN(RUN)},
    {"prepare", "COMMAND", "A shell command to run, untimed, before each trial",
     PLAN(RUN | PROFILE)},

    {.help = "How to measure and judge:"},
    {"compare", "AXIS", "Compare along workers, plugin, patch or a parameter (primitive)",
     PLAN(RUN)},
    {"metric", "NAME", "throughput, p99, op-p99 or cpu (throughput)", PLAN(RUN | REPORT)},
    {"margin", "SHARE", "The largest difference that is equivalent (2%)", PLAN(RUN | REPORT)},
    {"budget", "T",
     "The most time to measure for; it ends when all is settled (5s; 2min for a study)",
     PLAN(RUN | STUDY)},
    {"runs", "N", "In place of a budget: this many trials of each cell", PLAN(RUN)},
    {"duration", "T", "A trial's measured window (25ms, more when workers outnumber CPUs)",
     PLAN(RUN)},
    {"window-scale", "X", "Multiplies the automatic windows (1)", PLAN(RUN)},
    {"warmup", "T", "Load before anything is measured (a fifth of the window)", PLAN(RUN)},
    {"wait-window", "T", "The phase in which waits are timed (a fifth of the window)", PLAN(RUN)},
    {"deadline", "T",
     "Time for workers to finish after the window (2s), or for a command to run (60s at first)",
     PLAN(RUN | PROFILE)},
    {"seed", "N", "Fixes the order of trials and every random choice", PLAN(RUN | STUDY | CHECK)},
    {"dry-run", NULL, "Show the plan and its estimated time, and run nothing",
     .commands = RUN | STUDY},

    {.help = "Results:"},
    {"format", "NAME", "text, markdown, csv, json, benchstat or html (text)",
     .commands = RUN | REPORT | STUDY | PROFILE | CHECK},
    {"details", NULL, "All tables and notes, after the answer",
     .commands = RUN | REPORT | STUDY | LIST},
    {"fail-if", "WHEN", "Exit with 4 if any comparison is slower, not-faster or maybe-slower",
     .commands = RUN | REPORT | STUDY},
    {"output", "FILE", "Also save each trial as it ends, as JSON Lines", .commands = RUN},
    {"overwrite", NULL, "Replace saved results that are in the way", .commands = RUN | STUDY},
    {"resume", "FILE",
     "Finish the saved run in FILE, or in the file named by --output; with --budget, add that time "
     "to it",
     .commands = RUN, .argument_optional = true},

    {.help = "Reports and studies:"},
    {"dir", "FOLDER", "Where the report and its figures go (for a study, its name and the time)",
     .commands = STUDY | REPORT},
    {"baseline", "ARM", "Judge a saved run against this lock, or value of the compared axis",
     .commands = REPORT},
    {"figure-size", "WxH", "In in, cm, mm, pt or px, as 3.3x2.4in; or only a width (820px)",
     .commands = REPORT},
    {"print", NULL, "Print the study's file, to copy and change", .commands = STUDY},

    {.help = "For list:"},
    {"names", "KIND", "Print only the names of the primitives, workloads or studies",
     .commands = LIST},
};

const size_t option_entry_count = COUNT_OF(option_entries);

static const char program_help[] =
    "Compare locks on this machine, with a statistical verdict.\n"
    "\n"
    "Which lock is fastest?\n"
    "  harness --primitive=ttas-isb,futex,spin-park --workload=pgss\n"
    "\n"
    "Is this PostgreSQL patch faster?\n"
    "  harness --workload=pgbench --pg-source=postgres --patch=none,my.patch\n"
    "\n"
    "Which lock should my program use?\n"
    "  harness --primitive=native,spin-park -- pigz -kf big.tar\n"
    "\n"
    "A run measures every combination of the lists given. The other commands each\n"
    "have a --help of their own:\n"
    "  profile lists a program's locks by time lost waiting\n"
    "  list    shows primitives, workloads, conditions and studies\n"
    "  report  analyses saved runs, from one machine or many\n"
    "  study   answers one question, and writes a report\n"
    "  check   looks for bugs in a lock, memory ordering included\n"
    "  doctor  says how fit this host is for measuring"
    "\v"
    "Defaults are in parentheses. Times take a unit: ns, us, ms, s, min or h.\n"
    "\n"
    "Examples:\n"
    "  harness --primitive=ttas-isb --workload=pgss\n"
    "  harness --primitive=ttas-isb,ttas-nodelay --workers=2,4x --think=0,1us\n"
    "  harness --primitive=lwlock --workload=pgss --set=entries=1,64 \\\n"
    "          --compare=entries\n"
    "  harness --primitive=all --output=run.jsonl\n"
    "\n"
    "Exit status: 0 done, 1 bad usage or set-up, 2 a trial crashed, 3 a lock or workload broke its "
    "invariant, 4 --fail-if applied, 128 plus the signal when interrupted.";

const struct command_entry command_entries[COMMAND_COUNT] = {
    [COMMAND_RUN] = {"run",
                     "\n-- COMMAND...\nprofile -- COMMAND...\nlist\nreport FILE...\n"
                     "study NAME|FILE|all\ncheck --primitive=NAME\ndoctor",
                     program_help},
    [COMMAND_LIST] =
        {"list", "list",
         "Show the locks, workloads, conditions and studies, and why any cannot run here. "
         "With --primitive, show those locks and their parameters.\v"
         "Example:\n"
         "  harness list --primitive=lwlock"},
    [COMMAND_REPORT] =
        {"report", "report FILE...",
         "Analyse runs that --output or a study saved. Several files stand side by side. "
         "With --primitive, only those locks are shown.\v"
         "Examples:\n"
         "  harness report run.jsonl --metric=p99 --format=markdown\n"
         "  harness report run.jsonl --primitive=futex,mcs --baseline=mcs \\\n"
         "          --figure-size=3.3in --dir=paper"},
    [COMMAND_STUDY] = {"study", "study NAME|FILE|all",
                       "Answer one question with a ready experiment, and write a report. "
                       "`harness list' names the studies. --workers, --hold, --think and --set "
                       "replace the study's own values.\v"
                       "Examples:\n"
                       "  harness study spin-delay\n"
                       "  harness study pgss-lock --workers=2,4x --budget=1min"},
    [COMMAND_CHECK] =
        {"check", "check",
         "Look for bugs in the locks named by --primitive or defined by --plugin: under load on "
         "this CPU, and by "
         "exploring their C under C11's memory model. It exits with 3 if it finds one.\v"
         "Examples:\n"
         "  harness check --primitive=mcs\n"
         "  harness check --plugin=my_lock.c"},
    [COMMAND_DOCTOR] =
        {"doctor", "doctor",
         "Say how fit this host is for measuring, and draw its topology with the time to "
         "pass a cache line across each level."},
    [COMMAND_PROFILE] =
        {"profile", "profile -- COMMAND...",
         "Run an unmodified program once, and list its pthread locks by time lost waiting.\v"
         "Example:\n"
         "  harness profile -- pigz -kf big.tar"},
};
