#include "harness/host/identity.h"

#include "arch.h"
#include "harness/host/system_files.h"
#include "harness/support/memory.h"

#include <stdlib.h>
#include <string.h>

static const struct core {
    long implementer;
    long part;
    const char *name;
} cores[] = {
    {0x41, 0xd03, "Arm Cortex-A53"},
    {0x41, 0xd05, "Arm Cortex-A55"},
    {0x41, 0xd07, "Arm Cortex-A57"},
    {0x41, 0xd08, "Arm Cortex-A72"},
    {0x41, 0xd0b, "Arm Cortex-A76"},
    {0x41, 0xd0c, "Arm Neoverse N1"},
    {0x41, 0xd40, "Arm Neoverse V1"},
    {0x41, 0xd41, "Arm Cortex-A78"},
    {0x41, 0xd49, "Arm Neoverse N2"},
    {0x41, 0xd4a, "Arm Neoverse E1"},
    {0x41, 0xd4f, "Arm Neoverse V2"},
    {0x41, 0xd83, "Arm Neoverse V3AE"},
    {0x41, 0xd84, "Arm Neoverse V3"},
    {0x41, 0xd8e, "Arm Neoverse N3"},
    {0x43, 0x0af, "Marvell ThunderX2"},
    {0x46, 0x001, "Fujitsu A64FX"},
    {0x48, 0xd01, "HiSilicon Kunpeng 920"},
    {0x6d, 0xd49, "Microsoft Cobalt 100"},
    {0xc0, 0xac3, "AmpereOne"},
    {0xc0, 0xac4, "AmpereOne A"},
};

/* In order. AArch64 has no flag for a guest, and no kvm-clock, so the firmware has to tell. */
static const struct sign {
    const char *path;
    const char *text;
    const char *hypervisor;
} signs[] = {
    {"/sys/devices/system/clocksource/clocksource0/available_clocksource", "kvm-clock", "KVM"},
    {"/sys/devices/system/clocksource/clocksource0/available_clocksource", "hyperv", "Hyper-V"},
    {"/sys/class/ptp/ptp0/clock_name", "KVM", "KVM"},
    {"/sys/class/dmi/id/product_name", "KVM", "KVM"},
    {"/sys/class/dmi/id/product_name", "metal", NULL},
    {"/sys/class/dmi/id/sys_vendor", "Amazon EC2", "KVM"},
    {"/sys/class/dmi/id/product_name", "Google Compute Engine", "KVM"},
    {"/sys/class/dmi/id/product_name", "Virtual Machine", "unidentified"},
    {"/sys/class/dmi/id/sys_vendor", "QEMU", "KVM or QEMU"},
    {"/sys/firmware/devicetree/base/compatible", "dummy-virt", "KVM or QEMU"},
};

static const char *cpu_info(const char *root, const char *key)
{
    const char *rest = system_line(keep_format("%s/proc/cpuinfo", root), key);
    return rest ? rest + strspn(rest, ": \t") : NULL;
}

const char *host_cpu_model(const char *root)
{
    const char *implementer = cpu_info(root, "CPU implementer");
    const char *part = cpu_info(root, "CPU part");
    if (!implementer || !part)
        return cpu_info(root, "model name");
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        if (cores[i].implementer == strtol(implementer, NULL, 0) &&
            cores[i].part == strtol(part, NULL, 0))
            return cores[i].name;
    return keep_format("implementer %s part %s", implementer, part);
}

const char *host_hypervisor(const char *root)
{
    const char *type = system_line(keep_format("%s/sys/hypervisor/type", root), "");
    for (size_t i = 0; !type && i < COUNT_OF(signs); i++)
        if (strstr(system_line(keep_format("%s%s", root, signs[i].path), "") ?: "", signs[i].text))
            return signs[i].hypervisor;
    return type ?: strstr(cpu_info(root, "flags") ?: "", " hypervisor") ? "unidentified" : NULL;
}

/* qemu-user runs on a kernel of another architecture, and qemu-system's own CPUs name no maker. */
bool host_is_emulated(void)
{
    const char *kernel_arch = system_line("/proc/sys/kernel/arch", "");
    const char *model = host_cpu_model("");
    if (!kernel_arch && cpu_info("", "vendor_id")) /* before Linux 6.1 */
        kernel_arch = "x86_64";
    return (kernel_arch && strcmp(kernel_arch, ARCH_NAME) != 0) ||
           (model && (strstr(model, "QEMU TCG") || strstr(model, "implementer 0x00")));
}
