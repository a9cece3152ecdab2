#include "evaluator/machine.hpp"

#include "evaluator/process/environment.hpp"
#include "evaluator/process/supervisor.hpp"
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

/// The lowest limit from a control group up to the root of its hierarchy.
std::uint64_t lowest_limit(const fs::path& root, fs::path group, const std::string& file, std::uint64_t lowest)
{
    for (;; group = group.parent_path()) {
        if (std::uint64_t limit = 0; std::ifstream(root / group.relative_path() / file) >> limit) {
            lowest = std::min(lowest, limit);
        }
        if (!group.has_relative_path()) {
            return lowest;
        }
    }
}

std::uint64_t find_usable_memory()
{
    auto bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::string group = line.substr(std::min(line.find('/'), line.size()));
        if (line.starts_with("0::")) {
            bytes = lowest_limit("/sys/fs/cgroup", group, "memory.max", bytes);
        } else if (support::contains(line, ":memory:")) {
            bytes = lowest_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes", bytes);
        }
    }
    return bytes;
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

std::size_t usable_cpus()
{
    cpu_set_t allowed{};
    return static_cast<std::size_t>(
        ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : ::sysconf(_SC_NPROCESSORS_ONLN));
}

std::uint64_t usable_memory()
{
    static const std::uint64_t k_bytes = find_usable_memory();
    return k_bytes;
}

} // namespace lamarck::evaluator
