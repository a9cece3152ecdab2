#include "evaluator/process/tree.hpp"

#include "support/clock.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <thread>

#include <fmt/core.h>
#include <linux/kcmp.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// A process stuck in the kernel, on a dead file server say, must not hang the search.
constexpr double k_seconds_to_die = 10;

using Children = std::multimap<pid_t, pid_t>;

std::vector<pid_t> numbered_entries(const fs::path& folder)
{
    std::vector<pid_t> numbers;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (const auto number = support::parse_integer(entry->path().filename().native())) {
            numbers.push_back(static_cast<pid_t>(*number));
        }
    }
    return numbers;
}

void append_listed_children(pid_t parent, std::vector<pid_t>& found)
{
    for (const pid_t thread : numbered_entries(fmt::format("/proc/{}/task", parent))) {
        std::ifstream list(fmt::format("/proc/{}/task/{}/children", parent, thread));
        for (pid_t child = 0; list >> child;) {
            found.push_back(child);
        }
    }
}

/// For kernels that are built without the lists of children.
Children scan_all_processes()
{
    Children children;
    for (const pid_t pid : all_processes()) {
        std::string line;
        std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line, '\0');
        std::istringstream after_name(line.substr(line.rfind(')') + 1));
        char state = 0;
        if (pid_t parent = 0; after_name >> state >> parent) {
            children.emplace(parent, pid);
        }
    }
    return children;
}

std::uint64_t resident_bytes(pid_t pid)
{
    std::uint64_t reserved_pages = 0;
    std::uint64_t resident_pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid)) >> reserved_pages >> resident_pages;
    return resident_pages * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

/// Each page divided among the processes that map it. The kernel walks the page tables for this, which is slow.
std::uint64_t proportional_bytes(pid_t pid)
{
    std::ifstream summary(fmt::format("/proc/{}/smaps_rollup", pid));
    for (std::string word; summary >> word;) {
        if (std::uint64_t kibibytes = 0; word == "Pss:" && summary >> kibibytes) {
            return kibibytes * 1024;
        }
    }
    return resident_bytes(pid);
}

std::uint64_t total(const std::vector<pid_t>& processes, std::uint64_t (*measure)(pid_t))
{
    std::uint64_t sum = 0;
    for (const pid_t pid : processes) {
        sum += measure(pid);
    }
    return sum;
}

/// A child of vfork has its parent's very address space until it executes, and both report all of it.
std::vector<pid_t> one_per_address_space(const std::vector<pid_t>& processes)
{
    std::vector<pid_t> kept;
    std::multimap<std::uint64_t, pid_t> by_size;
    for (const pid_t pid : processes) {
        const std::uint64_t size = resident_bytes(pid);
        const auto [first, last] = by_size.equal_range(size);
        const auto is_shared = [&](const auto& other) {
            return ::syscall(SYS_kcmp, pid, other.second, KCMP_VM, 0L, 0L) == 0;
        };
        if (std::none_of(first, last, is_shared)) {
            by_size.emplace(size, pid);
            kept.push_back(pid);
        }
    }
    return kept;
}

/// True if no child is left. Raises `peak` to the bytes of the largest.
bool reap_all(std::uint64_t& peak, const std::function<void(pid_t, int)>& resume)
{
    int status = 0;
    pid_t reaped = 0;
    for (rusage usage{}; (reaped = ::wait4(-1, &status, WNOHANG | __WALL, &usage)) > 0;) {
        if (WIFSTOPPED(status) && resume) {
            resume(reaped, status);
        }
        peak = std::max(peak, static_cast<std::uint64_t>(usage.ru_maxrss) * 1024);
    }
    return reaped < 0;
}

void signal_descendants(int signal)
{
    for (const pid_t pid : descendants()) {
        // A whole group at once, where it leads one, outruns a process that keeps forking.
        if (::getpgid(pid) == pid) {
            ::kill(-pid, signal);
        } else if (signal == SIGKILL || ::getpgid(::getpgid(pid)) < 0) {
            ::kill(pid, signal);
        }
    }
}

} // namespace

std::vector<pid_t> descendants()
{
    static const bool k_has_lists = fs::exists("/proc/thread-self/children");
    const Children scanned = k_has_lists ? Children() : scan_all_processes();
    std::vector<pid_t> found{::getpid()};
    for (std::size_t next = 0; next < found.size(); ++next) {
        if (k_has_lists) {
            append_listed_children(found[next], found);
        }
        for (auto [child, end] = scanned.equal_range(found[next]); child != end; ++child) {
            found.push_back(child->second);
        }
    }
    found.erase(found.begin());
    return found;
}

std::vector<pid_t> all_processes()
{
    return numbered_entries("/proc");
}

bool descendants_exceed(std::uint64_t bytes)
{
    return processes_exceed(descendants(), bytes);
}

bool processes_exceed(const std::vector<pid_t>& processes, std::uint64_t bytes)
{
    return total(processes, resident_bytes) > bytes && total(processes, proportional_bytes) > bytes;
}

std::uint64_t raise_joint_peak(std::uint64_t peak)
{
    const std::vector<pid_t> processes = descendants();
    if (processes.size() < 2 || total(processes, resident_bytes) <= peak) {
        return peak;
    }
    return std::max(peak, total(one_per_address_space(processes), proportional_bytes));
}

std::uint64_t end_descendants(double grace_seconds, const std::function<void(pid_t, int)>& resume)
{
    std::uint64_t peak = 0;
    if (grace_seconds > 0) {
        signal_descendants(SIGTERM);
    }
    for (const support::Stopwatch clock;
         !reap_all(peak, resume) && clock.seconds() < grace_seconds + k_seconds_to_die;) {
        if (clock.seconds() >= grace_seconds) {
            signal_descendants(SIGKILL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return peak;
}

} // namespace lamarck::evaluator
