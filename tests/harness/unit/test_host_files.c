/* What is read from the kernel: quotas, huge pages and performance counters. */
#include "harness/host/cpu_quota.h"
#include "harness/host/hardware_counters.h"
#include "harness/host/identity.h"
#include "harness/host/mapping.h"
#include "harness/sources/workers/member/busy.h"
#include "harness/support/memory.h"
#include "tests/harness/unit/scratch.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct cpu_quota quota_of(const char *membership, const char *root)
{
    return cpu_quota_find(scratch_file("membership", membership), scratch_path("mounts"),
                          scratch_path(root));
}

static void the_tightest_version_2_quota_counts(void)
{
    scratch_file("v2/pod/cpu.max", "150000 100000\n");
    scratch_file("v2/pod/cpu.stat", "usage_usec 9\nnr_throttled 3\nthrottled_usec 1234\n");
    scratch_file("v2/pod/app/cpu.max", "400000 100000\n");
    scratch_file("v2/pod/app/job/cpu.max", "max 100000\n");
    struct cpu_quota quota = quota_of("0::/pod/app/job\n", "v2");
    CU_ASSERT_EQUAL(quota.cpus, 1.5);
    CU_ASSERT_EQUAL(cpu_quota_throttled_ns(&quota), 1234000);
}

static void a_version_1_quota_is_found_among_other_controllers(void)
{
    scratch_file("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    scratch_file("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    scratch_file("v1/cpu,cpuacct/job/cpu.cfs_quota_us", "25000\n");
    scratch_file("v1/cpu,cpuacct/job/cpu.cfs_period_us", "50000\n");
    scratch_file("v1/cpu,cpuacct/job/cpu.stat", "nr_throttled 3\nthrottled_time 5678\n");
    struct cpu_quota quota = quota_of("5:cpuset:/other\n4:cpu,cpuacct:/job\n0::/\n", "v1");
    CU_ASSERT_EQUAL(quota.cpus, 0.5);
    CU_ASSERT_EQUAL(cpu_quota_throttled_ns(&quota), 5678);
    CU_ASSERT(isnan(quota_of("4:cpu,cpuacct:/\n", "v1").cpus));
}

/* A container sees its own group at the root, whichever path the kernel gives for it. */
static void a_containers_quota_is_found_at_the_root(void)
{
    scratch_file("container/cpu.max", "200000 100000\n");
    CU_ASSERT_EQUAL(quota_of("0::/\n", "container").cpus, 2);
    struct cpu_quota quota = quota_of("0::/docker/0123abcd\n", "container");
    CU_ASSERT_EQUAL(quota.cpus, 2);
    CU_ASSERT(isnan(cpu_quota_throttled_ns(&quota)));
}

static void no_quota_means_no_throttling(void)
{
    scratch_file("free/cpu.max", "max 100000\n");
    struct cpu_quota quota = quota_of("nonsense\n0::/\n", "free");
    CU_ASSERT(isnan(quota.cpus));
    CU_ASSERT_EQUAL(cpu_quota_throttled_ns(&quota), 0);
    CU_ASSERT(isnan(
        cpu_quota_find(scratch_path("absent"), scratch_path("absent"), scratch_path("free")).cpus));
}

static void a_quota_is_found_wherever_its_hierarchy_is_mounted(void)
{
    scratch_file("joined/cpu.cfs_quota_us", "-1\n");
    scratch_file("joined/job/cpu.cfs_quota_us", "150000\n");
    scratch_file("joined/job/cpu.cfs_period_us", "100000\n");
    const char *mounts =
        scratch_file("own_mounts",
                     keep_format("30 25 0:26 /docker/abc %s rw - cgroup cgroup rw,cpuacct,cpu\n"
                                 "31 25 0:27 /docker/abc /elsewhere rw - cgroup cgroup rw,cpuset\n",
                                 scratch_path("joined")));
    CU_ASSERT_EQUAL(
        cpu_quota_find(scratch_file("own", "4:cpuacct,cpu:/docker/abc/job\n"), mounts, "/absent")
            .cpus,
        1.5);
    CU_ASSERT(
        isnan(cpu_quota_find(scratch_file("own", "4:cpuacct,cpu:/docker/abc\n"), mounts, "/absent")
                  .cpus));
}

static void arm_hosts_are_named(void)
{
    const char *root = scratch_path("arm");
    scratch_file("arm/proc/cpuinfo", "CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
    CU_ASSERT_STRING_EQUAL(host_cpu_model(root), "Arm Neoverse V2");
    CU_ASSERT_PTR_NULL(host_hypervisor(root));
    scratch_file("arm/proc/cpuinfo", "CPU implementer\t: 0x41\nCPU part\t: 0xfff\n");
    CU_ASSERT_STRING_EQUAL(host_cpu_model(root), "implementer 0x41 part 0xfff");
    scratch_file("arm/sys/class/dmi/id/sys_vendor", "Amazon EC2\n");
    scratch_file("arm/sys/class/dmi/id/product_name", "c8g.24xlarge\n");
    CU_ASSERT_STRING_EQUAL(host_hypervisor(root) ?: "", "KVM");
    scratch_file("arm/sys/class/dmi/id/product_name", "c8g.metal-48xl\n");
    CU_ASSERT_PTR_NULL(host_hypervisor(root));
}

static void huge_pages_are_counted_for_one_mapping_only(void)
{
    const char *smaps =
        scratch_file("smaps", "7f0000000000-7f0000600000 rw-s 00000000 00:01 11 /dev/zero\n"
                              "Size:               6144 kB\n"
                              "AnonHugePages:         0 kB\n"
                              "ShmemPmdMapped:     4096 kB\n"
                              "FilePmdMapped:         0 kB\n"
                              "VmFlags: rd wr sh mr mw me ms hg\n"
                              "7f0000600000-7f0000800000 rw-s 00000000 00:01 12 /dev/zero\n"
                              "ShmemPmdMapped:        0 kB\n"
                              "ffff80000000-ffff80600000 rw-s 00000000 00:0f 13 /anon_hugepage\n"
                              "Shared_Hugetlb:     2048 kB\n"
                              "Private_Hugetlb:    4096 kB\n");
    CU_ASSERT_EQUAL(mapping_huge_bytes(smaps, 0x7f0000000000), 4 << 20);
    CU_ASSERT_EQUAL(mapping_huge_bytes(smaps, 0x7f0000600000), 0);
    CU_ASSERT_EQUAL(mapping_huge_bytes(smaps, 0xffff80000000), 6 << 20);
    CU_ASSERT_EQUAL(mapping_huge_bytes(smaps, 0x1000), 0);
    CU_ASSERT_EQUAL(mapping_huge_bytes(scratch_path("absent"), 0x7f0000000000), 0);
}

static void touch_fresh_pages(size_t count)
{
    struct mapping mapping;
    struct error error;
    CU_ASSERT_FATAL(
        mapping_create(&mapping, count * (size_t)sysconf(_SC_PAGESIZE), PAGES_SMALL, &error));
    for (size_t i = 0; i < count; i++)
        *(volatile char *)(mapping.base + i * mapping.page_bytes) = 1;
    mapping_destroy(&mapping);
}

/* Software events take the same path as the hardware's, and exist in a virtual machine. */
static void counters_count_or_say_why_not(void)
{
    static const struct hardware_event events[HARDWARE_EVENT_COUNT] = {
        {"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
        {"nothing", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY},
        {"minor faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    };
    struct hardware_counters counters;
    int cause = hardware_counters_open(&counters, events);
    if (cause != 0) {
        printf("not counted: %s ... ", hardware_counters_explain(cause));
        CU_ASSERT_EQUAL(counters.count, 0);
        CU_ASSERT_PTR_NOT_NULL(hardware_counters_unavailable());
        return;
    }
    struct hardware_counts before;
    struct hardware_counts after;
    CU_ASSERT_EQUAL(hardware_counters_read(&counters, &before), 0);
    touch_fresh_pages(100);
    CU_ASSERT_EQUAL(hardware_counters_read(&counters, &after), 0);
    CU_ASSERT(after.values[0] - before.values[0] >= 100);
    CU_ASSERT_EQUAL(after.values[1], 0);
    CU_ASSERT(after.values[2] - before.values[2] >= 100);
    hardware_counters_close(&counters);
}

static void one_missing_counter_closes_them_all(void)
{
    static const struct hardware_event events[HARDWARE_EVENT_COUNT] = {
        {"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
        {"absent", PERF_TYPE_SOFTWARE, 9999},
    };
    struct hardware_counters counters;
    CU_ASSERT_NOT_EQUAL(hardware_counters_open(&counters, events), 0);
    CU_ASSERT_EQUAL(counters.count, 0);
    CU_ASSERT_PTR_NOT_NULL(strstr(hardware_counters_explain(EACCES), "perf_event_paranoid"));
}

static void busy_time_is_converted_at_the_calibrated_pace(void)
{
    CU_ASSERT_EQUAL(busy_steps(0, 0.75), 0);
    CU_ASSERT_EQUAL(busy_steps(1, 0.01), 1);
    CU_ASSERT_EQUAL(busy_steps(1000, 0.75), 750);
    uint64_t chain = 0;
    busy_work(5, &chain);
    CU_ASSERT_EQUAL(chain, 677); /* 0, 1, 2, 5, 26, 677: no step was optimised away */
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(the_tightest_version_2_quota_counts),
        TEST_CASE(a_version_1_quota_is_found_among_other_controllers),
        TEST_CASE(a_containers_quota_is_found_at_the_root),
        TEST_CASE(no_quota_means_no_throttling),
        TEST_CASE(a_quota_is_found_wherever_its_hierarchy_is_mounted),
        TEST_CASE(arm_hosts_are_named),
        TEST_CASE(huge_pages_are_counted_for_one_mapping_only),
        TEST_CASE(counters_count_or_say_why_not),
        TEST_CASE(one_missing_counter_closes_them_all),
        TEST_CASE(busy_time_is_converted_at_the_calibrated_pace),
    };
    return RUN_SUITE("host_files", cases);
}
