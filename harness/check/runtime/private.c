#include "harness/check/runtime/private.h"

#include "harness/check/runtime/hooks.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AREAS = 3, LARGEST_AREA_BYTES = 1 << 16 };

static struct area {
    char *start;
    size_t size;
    char *copies[EXPLORED_WORKERS];
    char *saved[EXPLORED_WORKERS];
} areas[MOST_AREAS];
static unsigned area_count;

/* The loader's, from the ELF ABI for thread-local storage. It takes a module's number and an
 * offset. */
void *__tls_get_addr(size_t index[2]);

static void add_area(char *start, size_t size)
{
    if (size == 0 || size > LARGEST_AREA_BYTES)
        return;
    struct area *area = &areas[area_count++];
    *area = (struct area){.start = start, .size = size};
    for (unsigned i = 0; i < EXPLORED_WORKERS; i++) {
        if (!(area->copies[i] = malloc(size)) || !(area->saved[i] = malloc(size)))
            abort();
        memcpy(area->copies[i], start, size);
    }
}

static int add_areas_of(struct dl_phdr_info *module, size_t size, void *wanted)
{
    (void)size;
    if (module->dlpi_addr != ((const struct link_map *)wanted)->l_addr)
        return false;
    uintptr_t writable = 0;
    uintptr_t end = 0;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr;
         segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
        if (segment->p_type == PT_TLS)
            add_area(__tls_get_addr((size_t[]){module->dlpi_tls_modid, 0}), segment->p_memsz);
        if (segment->p_type == PT_GNU_RELRO)
            writable = segment->p_vaddr + segment->p_memsz;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            end = segment->p_vaddr + segment->p_memsz;
    }
    if (!exploration->in_threads && writable && end > writable)
        add_area((char *)module->dlpi_addr + writable, end - writable);
    return true;
}

void private_open(void *module, void *block, size_t block_bytes)
{
    struct link_map *map = NULL;
    dlinfo(module, RTLD_DI_LINKMAP, &map);
    code_base = map->l_addr;
    dl_iterate_phdr(add_areas_of, map);
    add_area(block, block_bytes);
}

bool is_private(const void *address)
{
    for (unsigned i = 0; i < area_count; i++)
        if ((uintptr_t)address - (uintptr_t)areas[i].start < areas[i].size)
            return true;
    return address == &errno;
}

void private_switch(unsigned from, unsigned to)
{
    for (struct area *area = areas; area < areas + area_count; area++) {
        memcpy(area->copies[from], area->start, area->size);
        memcpy(area->start, area->copies[to], area->size);
    }
}

void private_save(void)
{
    private_switch(0, 0);
    for (struct area *area = areas; area < areas + area_count; area++)
        for (unsigned i = 0; i < EXPLORED_WORKERS; i++)
            memcpy(area->saved[i], area->copies[i], area->size);
}

void private_reset(void)
{
    for (struct area *area = areas; area < areas + area_count; area++) {
        for (unsigned i = 0; i < EXPLORED_WORKERS; i++)
            memcpy(area->copies[i], area->saved[i], area->size);
        memcpy(area->start, area->saved[0], area->size);
    }
}
