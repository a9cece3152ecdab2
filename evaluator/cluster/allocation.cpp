#include "evaluator/cluster/allocation.hpp"

#include "evaluator/machine.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <array>

#include <fmt/core.h>
#include <sys/utsname.h>

namespace lamarck::evaluator {
namespace {

/// A busy controller can take minutes, and the commands give up by themselves on a dead one.
constexpr double k_slurm_timeout = 600;
constexpr std::uint64_t k_slurm_output_bytes = 16U << 20U;
constexpr std::int64_t k_most_nodes = 1'000'000;

/// Beginnings of names, from INPUT ENVIRONMENT VARIABLES in srun(1).
constexpr std::array<std::string_view, 21> k_step_options{
    "SLURM_NTASKS",       "SLURM_NPROCS",       "SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK",
    "SLURM_CPU_BIND",     "SLURM_DISTRIBUTION", "SLURM_HOSTFILE",      "SLURM_EXACT",        "SLURM_EXCLUSIVE",
    "SLURM_LABELIO",      "SLURM_UNBUFFEREDIO", "SLURM_STDINMODE",     "SLURM_STDOUTMODE",   "SLURM_STDERRMODE",
    "SLURM_EXPORT_ENV",   "SRUN_EXPORT_ENV",    "SLURM_NO_KILL",       "SLURM_TIMELIMIT",    "SLURM_BCAST",
    "SLURM_GPUS_PER_TASK"};

std::string own_variable(std::string_view name)
{
    return get_variable(current_environment(), name).value_or("");
}

[[noreturn]] void refuse_without(const std::string& command)
{
    throw support::Failure(
        fmt::format("Slurm's {} is not on the PATH; load its module, or go to a login node of the cluster", command));
}

} // namespace

std::optional<std::string> slurm_job()
{
    const std::string job = own_variable("SLURM_JOB_ID");
    return job.empty() ? std::nullopt : std::optional(job);
}

std::vector<Node> allocated_nodes()
{
    const std::string list = own_variable("SLURM_JOB_NODELIST");
    if (list.empty()) {
        throw support::Failure("SLURM_JOB_NODELIST is not set");
    }
    const std::vector<std::size_t> cpus = parse_cpu_counts(own_variable("SLURM_JOB_CPUS_PER_NODE"));
    std::vector<Node> nodes;
    for (std::string& name : support::split_words(ask_slurm({"scontrol", "show", "hostnames", list}))) {
        nodes.push_back({std::move(name), nodes.size() < cpus.size() ? cpus[nodes.size()] : 1});
    }
    return nodes;
}

bool is_own_node(const Node& node)
{
    utsname names{};
    ::uname(&names);
    const std::string_view host = names.nodename;
    const std::string name = own_variable("SLURMD_NODENAME");
    return node.name == (name.empty() ? host.substr(0, host.find('.')) : name);
}

std::vector<std::size_t> parse_cpu_counts(std::string_view text)
{
    std::vector<std::size_t> counts;
    for (const std::string& item : support::split_words(support::replace_all(text, ",", " "))) {
        const std::size_t bracket = item.find("(x");
        const auto cpus = support::parse_integer(item.substr(0, bracket));
        const auto repeats = bracket == std::string::npos
                                 ? std::optional<std::int64_t>(1)
                                 : support::parse_integer(item.substr(bracket + 2, item.size() - bracket - 3));
        if (!cpus || !repeats || *cpus < 1 || *repeats < 1 || *repeats > k_most_nodes) {
            break;
        }
        counts.insert(counts.end(), static_cast<std::size_t>(*repeats), static_cast<std::size_t>(*cpus));
    }
    return counts;
}

ProcessResult run_slurm(const std::vector<std::string>& arguments, const Environment& environment)
{
    const support::Flag never;
    ProcessResult result = Supervisor(never).run({arguments, environment, std::filesystem::current_path(),
                                                  k_slurm_timeout, usable_memory(), k_slurm_output_bytes});
    if (result.end == ProcessResult::End::not_started) {
        refuse_without(arguments.front());
    }
    return result;
}

std::string ask_slurm(const std::vector<std::string>& arguments, const Environment& environment)
{
    const ProcessResult result = run_slurm(arguments, environment);
    if (!result.succeeded()) {
        throw support::Failure(
            fmt::format("{} failed: {}", arguments.front(), support::printable(support::trim(result.err))));
    }
    return std::string(support::trim(result.out));
}

Environment without_step_options(Environment environment)
{
    remove_variables(environment, k_step_options);
    return environment;
}

void confine_to(std::span<const Node> nodes, Environment& environment)
{
    std::vector<std::string> names;
    std::vector<std::string> cpus;
    for (const Node& node : nodes) {
        names.push_back(node.name);
        cpus.push_back(std::to_string(node.cpus));
    }
    const auto set_both = [&](std::string_view one, std::string_view other, const std::string& value) {
        set_variable(environment, one, value);
        set_variable(environment, other, value);
    };
    set_both("SLURM_JOB_NODELIST", "SLURM_NODELIST", support::join(names, ","));
    set_both("SLURM_JOB_NUM_NODES", "SLURM_NNODES", std::to_string(nodes.size()));
    set_both("SLURM_JOB_CPUS_PER_NODE", "SLURM_TASKS_PER_NODE", support::join(cpus, ","));
    // Our own steps hold the nodes.
    set_variable(environment, "SLURM_OVERLAP", "1");
}

void write_srun_wrapper(const std::string& folder)
{
    namespace fs = std::filesystem;
    const auto srun = find_program("srun", current_environment());
    if (!srun) {
        refuse_without("srun");
    }
    std::error_code ignored; // Writing reports it.
    fs::create_directories(folder, ignored);
    support::write_file(folder + "/srun", fmt::format("#!/bin/sh\nexec {} --nodelist=\"$SLURM_JOB_NODELIST\" \"$@\"\n",
                                                      support::shell_quote(*srun)));
    fs::permissions(folder + "/srun", fs::perms::owner_exec, fs::perm_options::add, ignored);
}

} // namespace lamarck::evaluator
