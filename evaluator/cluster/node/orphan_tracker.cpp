#include "evaluator/cluster/node/orphan_tracker.hpp"

#include "evaluator/process/tree.hpp"
#include "support/clock.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

/// Slurm forks a task some time before it executes it with its environment. After this many checks an unmarked process
/// is ignored, so that watching costs the timed run almost nothing.
constexpr int k_checks_per_process = 20;
constexpr double k_seconds_for_orphans = 10;

std::string environment_entry(std::string_view name, const std::string& value)
{
    return '\0' + fmt::format("{}={}", name, value) + '\0';
}

} // namespace

// One host can be several nodes.
OrphanTracker::OrphanTracker(const std::string& mark, const std::string& node)
    : m_entries{environment_entry(k_mark_variable, mark), environment_entry("SLURMD_NODENAME", node)}
{
}

bool OrphanTracker::exceed(std::uint64_t bytes)
{
    return processes_exceed(find(), bytes);
}

void OrphanTracker::end() noexcept
{
    m_checks.clear();
    for (const support::Stopwatch clock; clock.seconds() < k_seconds_for_orphans;) {
        const std::vector<pid_t> found = find();
        if (found.empty()) {
            return;
        }
        for (const pid_t pid : found) {
            ::kill(pid, SIGKILL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

std::vector<pid_t> OrphanTracker::find()
{
    std::vector<pid_t> found;
    std::map<pid_t, int> checks;
    for (const pid_t pid : all_processes()) {
        const int before = m_checks[pid];
        if (before < k_checks_per_process && is_marked(pid)) {
            found.push_back(pid);
        } else {
            checks[pid] = before + 1;
        }
    }
    m_checks = std::move(checks);
    return found;
}

bool OrphanTracker::is_marked(pid_t pid) const
{
    const support::Descriptor file(::open(fmt::format("/proc/{}/environ", pid).c_str(), O_RDONLY | O_CLOEXEC));
    std::string environment(1, '\0');
    std::array<char, 16384> block{};
    while (const std::size_t size = file ? support::read_some(file.get(), block).value_or(0) : 0) {
        environment.append(block.data(), size);
    }
    return std::all_of(m_entries.begin(), m_entries.end(),
                       [&](const std::string& entry) { return support::contains(environment, entry); });
}

} // namespace lamarck::evaluator
