#include "evaluator/cluster/allocation.hpp"

#include "evaluator/machine.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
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
constexpr auto k_step_options = std::to_array<std::string_view>(
    {"SLURM_NTASKS",     "SLURM_NPROCS",       "SLURM_CPUS_PER_", "SRUN_CPUS_PER_TASK", "SLURM_TRES_",
     "SLURM_CPU_BIND",   "SLURM_DISTRIBUTION", "SLURM_HOSTFILE",  "SLURM_EXACT",        "SLURM_EXCLUSIVE",
     "SLURM_LABELIO",    "SLURM_UNBUFFEREDIO", "SLURM_STDINMODE", "SLURM_STDOUTMODE",   "SLURM_STDERRMODE",
     "SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV",    "SLURM_NO_KILL",   "SLURM_TIMELIMIT",    "SLURM_BCAST",
     "SLURM_GPUS=",      "SLURM_GPUS_PER_",    "SLURM_GPU_BIND",  "SLURM_MEM_PER_GPU",  "SLURM_GRES"});

/// They hide jobs even from a command that names them.
constexpr std::array<std::string_view, 2> k_job_filters{"SQUEUE_", "SCANCEL_"};

std::string own_variable(std::string_view name)
{
    return get_variable(current_environment(), name).value_or("");
}

[[noreturn]] void refuse_without(const std::string& command)
{
    throw support::Failure(
        fmt::format("Slurm's {} is not on the PATH; load its module, or go to a login node of the cluster", command));
}

/// The details of a job have a line like `Nodes=n[1-2] CPU_IDs=0-7 Mem=800 GRES=gpu:a100:2(IDX:0-1)` for equal nodes.
void count_gpus(std::vector<Node>& nodes)
{
    static const support::Pattern k_nodes(R"(^\s*Nodes=(\S+) .*GRES\S*=.*gpu.*)");
    static const support::Pattern k_gpus(R"([=,]gpu(?::[^:(,\s]+)??:(\d+)(?![^(,\s]))");
    const std::string details = run_slurm({"scontrol", "--details", "show", "job", own_variable("SLURM_JOB_ID")}).out;
    for (const support::Pattern::Match& line : k_nodes.matches(details)) {
        const auto names = support::split_words(ask_slurm({"scontrol", "show", "hostnames", std::string(line.group)}));
        for (Node& node : nodes) {
            for (const std::string_view count :
                 support::is_among(node.name, names) ? k_gpus.find_all(line.whole) : std::vector<std::string_view>()) {
                node.gpus += support::parse_integer(count).value_or(0);
            }
        }
    }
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
    count_gpus(nodes);
    return nodes;
}

bool can_steps_overlap()
{
    static const support::Pattern k_year(R"(\b(\d+)\.\d+\.\d)");
    const std::string version = ask_slurm({"srun", "--version"});
    const auto years = k_year.find_all(version);
    return years.empty() || support::parse_integer(years.front()) >= 22;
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
    Environment unfiltered = environment;
    remove_variables(unfiltered, k_job_filters);
    ProcessResult result = Supervisor(never).run({arguments, unfiltered, std::filesystem::current_path(),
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

void keep_share_of_gpus(std::size_t share, std::size_t shares, Environment& environment)
{
    const auto gpus = support::parse_integer(get_variable(environment, "SLURM_GPUS_ON_NODE").value_or("")).value_or(0);
    const std::size_t size = static_cast<std::size_t>(gpus) / shares;
    if (gpus > 0 && size == 0) {
        throw support::InputError(fmt::format("--runs-per-node is {}, but the job has only {} there, which timed runs "
                                              "cannot share; give at most that many, or ask for no GPUs",
                                              shares, support::count_of(gpus, "GPU")));
    }
    // HIP applies the variables of CUDA and OpenCL to what that of ROCm has left, so only one of them may choose.
    const bool has_cuda = get_variable(environment, "CUDA_VISIBLE_DEVICES").has_value();
    for (const std::string_view name :
         {"CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK", has_cuda ? "" : "ROCR_VISIBLE_DEVICES"}) {
        const auto all =
            support::split_words(support::replace_all(get_variable(environment, name).value_or(""), ",", " "));
        if (gpus > 0 && std::ssize(all) == gpus) {
            const auto own = std::span(all).subspan(share * size, size);
            set_variable(environment, name, support::join({own.begin(), own.end()}, ","));
        }
    }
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
    // A step that names no GPUs repeats the request of the whole job, which a part of its nodes cannot meet.
    support::write_file(folder + "/srun", fmt::format(R"(#!/bin/sh
case " $* " in
*" --gpus"* | *" --gres"* | *" -G"*) ;;
*) set -- ${{SLURM_GPUS_ON_NODE:+--gres=gpu:$SLURM_GPUS_ON_NODE}} "$@" ;;
esac
exec {} --nodelist="$SLURM_JOB_NODELIST" "$@"
)",
                                                      support::shell_quote(*srun)));
    fs::permissions(folder + "/srun", fs::perms::owner_exec, fs::perm_options::add, ignored);
}

} // namespace lamarck::evaluator
