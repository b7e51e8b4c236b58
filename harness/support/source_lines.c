#include "harness/support/source_lines.h"

#include "harness/support/memory.h"

#include <string.h>

bool is_wrapper(struct site site)
{
    if (site.file)
        return strstr(site.file, "/usr/include/") || strstr(site.file, "/include/c++/");
    return site.function &&
           (strstr(site.function, "_ZNSt") == site.function ||
            strstr(site.function, "__gthread_") || strstr(site.function, "__glibcxx_"));
}

#ifdef LOCKBENCH_HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

static Dwarf_Word attribute_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
    return value;
}

/* From the innermost inlined function outwards, until one is the program's own. */
static void leave_inlined_wrappers(struct site *site, Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *innermost = NULL;
    Dwarf_Die *scopes = NULL;
    Dwarf_Files *files = NULL;
    int count =
        dwarf_getscopes(unit, address, &innermost) > 0 && dwarf_getsrcfiles(unit, &files, NULL) == 0
            ? dwarf_getscopes_die(innermost, &scopes)
            : 0;
    for (int i = 0; i < count; i++) {
        int tag = dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_subprogram)
            continue;
        site->function = dwarf_diename(&scopes[i]) ?: site->function;
        if (tag == DW_TAG_subprogram || !is_wrapper(*site))
            break;
        site->file = dwarf_filesrc(files, attribute_of(&scopes[i], DW_AT_call_file), NULL, NULL);
        site->line = (int)attribute_of(&scopes[i], DW_AT_call_line);
    }
    free(innermost);
    free(scopes);
}

struct site site_at(const char *path, uint64_t address)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo};
    struct site site = {0};
    Dwfl *session = allocated(dwfl_begin(&callbacks));
    Dwfl_Module *module = dwfl_report_elf(session, path, path, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = NULL;
    /* One by one, since clang writes no index of addresses. */
    while (module && (unit = dwfl_module_nextcu(module, unit, &bias)) &&
           dwarf_haspc(unit, address - bias) <= 0)
        continue;
    site.function = module ? dwfl_module_addrname(module, address) : NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (line && dwarf_lineno(line, &site.line) == 0) {
        site.file = dwarf_linesrc(line, NULL, NULL);
        leave_inlined_wrappers(&site, unit, address - bias);
    }
    site = (struct site){site.function ? keep_text(site.function) : NULL,
                         site.file ? keep_text(site.file) : NULL, site.line};
    dwfl_end(session);
    return site;
}

#else

struct site site_at(const char *path, uint64_t address)
{
    (void)path, (void)address;
    return (struct site){0};
}

#endif
