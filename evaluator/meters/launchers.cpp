#include "evaluator/meters/launchers.hpp"

#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::MetricSource;
namespace {

using Words = std::set<std::string, std::less<>>;

/// They hand the work to a daemon, which may be on this machine but is not below us.
const Words k_container_clients{"docker", "podman", "nerdctl"};
const Words k_remote_launchers{"ssh",   "rsh",  "pdsh", "srun",    "sbatch", "aprun",
                               "jsrun", "qsub", "bsub", "kubectl", "adb",    "micnativeloadex"};
const Words k_mpi_launchers{"mpiexec", "mpirun"};
const Words k_host_options{"-H", "-host",     "--host",     "-hosts",       "--hosts",
                           "-f", "-hostfile", "--hostfile", "-machinefile", "--machinefile"};

/// They run the rest of the line.
const Words k_wrappers{"env", "exec", "nice", "nohup", "numactl", "stdbuf", "taskset", "time", "timeout"};

std::string program_name(const std::string& word)
{
    return std::filesystem::path(word).stem();
}

bool is_before_program(const std::string& word)
{
    return word.empty() || word.front() == '-' || support::is_digit(word.front()) || support::contains(word, "=") ||
           k_wrappers.contains(program_name(word));
}

bool spans_hosts(const std::vector<std::string>& command)
{
    const char* nodes = std::getenv("SLURM_JOB_NUM_NODES");
    const auto names_hosts = [](const std::string& word) {
        return k_host_options.contains(word.substr(0, word.find('=')));
    };
    // What follows a path is taken for the program's own arguments.
    const auto is_program = [](const std::string& word) { return word.starts_with("./"); };
    return (nodes != nullptr && support::parse_integer(nodes) > 1) ||
           std::any_of(command.begin(), std::find_if(command.begin(), command.end(), is_program), names_hosts);
}

} // namespace

void refuse_launcher(const MetricSource& metric, const problems::Stage& stage, const std::vector<std::string>& command)
{
    const auto* energy = std::get_if<MetricSource::Energy>(&metric.from);
    const bool is_rapl = energy != nullptr && std::holds_alternative<MetricSource::Rapl>(energy->meter);
    const bool follows_processes = std::holds_alternative<MetricSource::Usage>(metric.from) ||
                                   std::holds_alternative<MetricSource::Counter>(metric.from);
    const auto first = std::find_if_not(command.begin(), command.end(), is_before_program);
    if (first == command.end() || (!is_rapl && !follows_processes)) {
        return;
    }
    if (stage.nodes && stage.nodes->render({}) != "1") {
        throw support::InputError("the stage may take several nodes, and this would measure only the first; have the "
                                  "command print the figure and read it with \"regex\"");
    }
    const std::string program = program_name(*first);
    if (k_remote_launchers.contains(program) || (follows_processes && k_container_clients.contains(program)) ||
        (k_mpi_launchers.contains(program) && spans_hosts({first, command.end()}))) {
        throw support::InputError(fmt::format("the stage runs through {0}, so this would measure {0} and not the "
                                              "work; start lamarck where the work runs, or have the command print "
                                              "the figure and read it with \"regex\"",
                                              support::in_quotes(program)));
    }
}

} // namespace lamarck::evaluator
