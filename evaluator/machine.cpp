#include "evaluator/machine.hpp"

#include "evaluator/meters/sysfs.hpp"
#include "evaluator/process/environment.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using support::Json;
namespace {

/// x86 has a model name, POWER a `cpu`, and Arm only the numbers of its maker and part.
std::string cpu_model(const std::string& architecture)
{
    std::ifstream info("/proc/cpuinfo");
    std::vector<std::string> parts{architecture};
    for (std::string line; std::getline(info, line) && !line.empty();) {
        const std::size_t colon = std::min(line.find(':'), line.size() - 1);
        const std::string_view key = support::trim(std::string_view(line).substr(0, colon));
        std::string value = support::join(support::split_words(line.substr(colon + 1)), " ");
        if (key == "model name" || key == "cpu") {
            return value;
        }
        if (key == "CPU implementer" || key == "CPU part") {
            parts.push_back(std::move(value));
        }
    }
    return support::join(parts, " ");
}

std::set<std::string> compilers_named(const problems::Procedure& procedure)
{
    static const support::Pattern k_compiler(
        R"((?:^|[\s=;&|("'])((?:/[^\s=;&|("']*/)?(?:\w+-)*(?:cc|c\+\+|gcc|g\+\+|gfortran|clang|clang\+\+|flang|icc|icpc|)"
        R"(icx|icpx|ifx|ifort|nvcc|nvc|nvc\+\+|nvfortran|hipcc|mpicc|mpicxx|mpic\+\+|mpif90|mpifort|rustc))"
        R"((?:-\d+)?)(?=$|[\s;&|"')]))");
    std::set<std::string> names;
    for (const problems::Stage& stage : procedure.stages) {
        for (const problems::Template* text : stage.templates()) {
            // Files and paths below {problem_dir} are not commands, and must not be run to ask for a version.
            const bool is_command = stage.shell ? text == &*stage.shell : text == stage.run.data();
            for (std::size_t i = 0; is_command && i < text->parts().size(); ++i) {
                const problems::Template::Part& part = text->parts()[i];
                const std::string_view literal =
                    part.kind == problems::Template::Part::Kind::literal ? std::string_view(part.text) : "";
                const auto found =
                    k_compiler.find_all(i == 0 ? literal : literal.substr(std::min(literal.find(' '), literal.size())));
                names.insert(found.begin(), found.end());
            }
        }
    }
    return names.empty() ? std::set<std::string>{"c++"} : names;
}

std::vector<std::string> compiler_versions(const problems::Procedure& procedure)
{
    const support::Flag never;
    Supervisor supervisor(never);
    Environment environment = current_environment();
    set_variable(environment, "LC_ALL", "C");
    std::vector<std::string> versions;
    for (const std::string& compiler : compilers_named(procedure)) {
        const ProcessResult result =
            supervisor.run({{compiler, "--version"}, environment, "/", 20, usable_memory(), 4096});
        const auto lines = support::split_lines(support::trim(result.out));
        // nvcc and a few others give the version on a later line.
        const auto line = std::find_if(lines.begin(), lines.end(), [](std::string_view text) {
            return !text.starts_with("Copyright") && support::contains(text, ".");
        });
        if (result.succeeded() && line != lines.end()) {
            versions.push_back(support::without_secrets(support::printable(support::trim(*line))));
        }
    }
    return versions;
}

/// The lowest limit from our control group up to the root of its hierarchy, of version 2 or of version 1 with that
/// controller. `read` gives the limit in a group's folder, if it has one.
template <typename Read>
double lowest_limit(const std::string& controller, double lowest, const Read& read)
{
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::size_t start = std::min(line.find('/'), line.size());
        const bool is_unified = line.starts_with("0::");
        if (is_unified ||
            support::contains(support::replace_all(line.substr(0, start), ",", ":"), ":" + controller + ":")) {
            const fs::path root = sysfs_root() / "fs/cgroup" / (is_unified ? "" : controller);
            for (fs::path group = line.substr(start);; group = group.parent_path()) {
                lowest = std::min(lowest, read(root / group.relative_path()).value_or(lowest));
                if (!group.has_relative_path()) {
                    break;
                }
            }
        }
    }
    return lowest;
}

/// Nothing for `max` and -1, which mean no limit.
std::optional<double> positive_word(const fs::path& file, std::size_t position = 0)
{
    const std::vector<std::string> words = support::split_words(read_attribute(file).value_or(""));
    const auto number = position < words.size() ? support::parse_real(words[position]) : std::nullopt;
    return number > 0.0 ? number : std::nullopt;
}

std::optional<double> memory_limit_in(const fs::path& group)
{
    const auto unified = positive_word(group / "memory.max");
    return unified ? unified : positive_word(group / "memory.limit_in_bytes");
}

std::optional<double> cpu_quota_in(const fs::path& group)
{
    const auto unified = positive_word(group / "cpu.max");
    const auto quota = unified ? unified : positive_word(group / "cpu.cfs_quota_us");
    const auto period = unified ? positive_word(group / "cpu.max", 1) : positive_word(group / "cpu.cfs_period_us");
    return quota && period ? std::optional(*quota / *period) : std::nullopt;
}

} // namespace

std::string Machine::platform() const
{
    return toolchain.empty() ? cpu : cpu + ", " + support::join(toolchain, ", ");
}

Json Machine::json() const
{
    return Json::object({{"host", host},
                         {"cpu", cpu},
                         {"cpus", cpus},
                         {"memory", memory},
                         {"system", system},
                         {"toolchain", Json::array_of(toolchain)},
                         {"nodes", Json::array_of(nodes)}});
}

Machine describe_machine(const problems::Procedure& procedure)
{
    utsname names{};
    ::uname(&names);
    return {names.nodename,
            cpu_model(names.machine),
            fmt::format("{} {} {}", names.sysname, names.release, names.machine),
            usable_cpus(),
            usable_memory(),
            procedure.stages.empty() ? std::vector<std::string>() : compiler_versions(procedure)};
}

std::size_t allowed_cpus()
{
    cpu_set_t allowed{};
    return static_cast<std::size_t>(
        ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : ::sysconf(_SC_NPROCESSORS_ONLN));
}

std::size_t usable_cpus()
{
    // A thread more than the quota would make all of them wait.
    return static_cast<std::size_t>(
        std::max(lowest_limit("cpu", static_cast<double>(allowed_cpus()), cpu_quota_in), 1.0));
}

std::vector<std::string> vector_instruction_sets()
{
#if defined(__x86_64__)
    std::vector<std::string> sets{"SSE3", "AVX", "AVX2", "AVX512"};
    const bool has_avx512 =
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    sets.resize(has_avx512 ? 4 : has_avx2 ? 3 : __builtin_cpu_supports("avx") ? 2 : 1);
    return sets;
#elif defined(__aarch64__)
    return {"NEON"};
#else
    return {};
#endif
}

std::uint64_t usable_memory()
{
    static const auto k_bytes = static_cast<std::uint64_t>(lowest_limit(
        "memory", static_cast<double>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)), memory_limit_in));
    return k_bytes;
}

} // namespace lamarck::evaluator
