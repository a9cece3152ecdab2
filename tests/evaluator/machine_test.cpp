#include "evaluator/machine.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/sysfs.hpp"

namespace lamarck::testing {

TEST_CASE("a control group's CPU quota bounds the usable CPUs")
{
    const Scratch scratch;
    const Sysfs sysfs(scratch);
    // Which version of control groups counts depends on the machine that runs the test.
    const auto usable_with = [&](const std::string& unified, const std::string& separate) {
        scratch.write("sys/fs/cgroup/cpu.max", unified + " 100000\n");
        scratch.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", separate + "\n");
        scratch.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
        return evaluator::usable_cpus();
    };
    CHECK(usable_with("max", "-1") == evaluator::allowed_cpus());
    CHECK(usable_with("900000000", "900000000") == evaluator::allowed_cpus());
    CHECK(usable_with("150000", "150000") == 1);
    CHECK(usable_with("20000", "20000") == 1);
}

} // namespace lamarck::testing
