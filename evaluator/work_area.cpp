#include "evaluator/work_area.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

void move_folder(const fs::path& from, const fs::path& to)
{
    support::remove_tree(to);
    std::error_code ignored;
    fs::permissions(from, fs::perms::owner_all, fs::perm_options::add, ignored);
    fs::rename(from, to, ignored);
}

/// The numbers of the entries called PREFIX-N, rising.
std::vector<std::int64_t> numbered(const fs::path& root, std::string_view prefix)
{
    std::vector<std::int64_t> numbers;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(root, ignored)) {
        const std::string name = entry.path().filename();
        if (const auto number =
                name.starts_with(prefix) ? support::parse_integer(name.substr(prefix.size())) : std::nullopt) {
            numbers.push_back(*number);
        }
    }
    std::sort(numbers.begin(), numbers.end());
    return numbers;
}

} // namespace

fs::path WorkArea::create_below(const fs::path& parent, const std::string& problem)
{
    // Plain characters only, since make and other tools trip over the rest.
    std::string stem = problem.substr(0, 60);
    std::replace_if(
        stem.begin(), stem.end(),
        [](char c) { return !support::is_name_part(c) || static_cast<unsigned char>(c) >= 0x80; }, '-');
    std::error_code error;
    fs::create_directories(parent, error);
    for (int number = 1; !error; ++number) {
        fs::path folder = fs::weakly_canonical(fs::absolute(parent)) / fmt::format("{}.{}", stem, number);
        if (!fs::exists(fs::symlink_status(folder)) && fs::create_directory(folder, error)) {
            return folder;
        }
    }
    throw support::InputError(fmt::format("{}: cannot make a work folder here: {}; choose another with --work-dir",
                                          parent.string(), error.message()));
}

WorkArea::WorkArea(fs::path root) : m_root(std::move(root))
{
    std::error_code ignored; // open() reports it.
    fs::create_directories(m_root, ignored);
    remove_unfinished();
    const std::vector<std::int64_t> failures = numbered(m_root, "failed-");
    m_failures.assign(failures.begin(), failures.end());
    for (const std::int64_t trial : numbered(m_root, "trial-")) {
        m_kept_costs.emplace(trial, std::numeric_limits<double>::lowest());
    }
}

fs::path WorkArea::open(std::uint64_t job_id)
{
    // Each folder name is interned for the life of the process as a Value, so names are reused. Not too soon: another
    // host of a network file system may still remember the old folder. All names are equally long, because cached
    // binaries may contain one.
    constexpr std::uint64_t k_names = 1000;
    for (std::uint64_t number = (job_id - 1) % k_names + 1;; number += k_names) {
        fs::path folder = m_root / fmt::format("running-{:04}", number);
        std::error_code error;
        const auto is_taken = [&](const auto& running) { return running.second == folder; };
        if (std::none_of(m_running.begin(), m_running.end(), is_taken) && fs::create_directories(folder, error)) {
            return m_running[job_id] = std::move(folder);
        }
        if (error) {
            throw support::Failure(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
        }
    }
}

void WorkArea::discard(std::uint64_t job_id)
{
    support::remove_tree(take_running(job_id));
}

void WorkArea::keep_failure(std::uint64_t job_id, std::int64_t trial)
{
    move_folder(take_running(job_id), failure_folder(trial));
    std::erase(m_failures, trial);
    m_failures.push_back(trial);
    for (; m_failures.size() > k_failures_kept; m_failures.pop_front()) {
        support::remove_tree(failure_folder(m_failures.front()));
    }
}

void WorkArea::keep_if_among_best(std::uint64_t job_id, std::int64_t trial, double cost)
{
    m_kept_costs[trial] = cost;
    // Finalists and those from before a resume have no cost here. They stay until the end and take no place.
    const auto is_ranked = [](const auto& entry) { return entry.second != std::numeric_limits<double>::lowest(); };
    if (static_cast<std::size_t>(std::count_if(m_kept_costs.begin(), m_kept_costs.end(), is_ranked)) > k_best_kept) {
        const auto worst = std::max_element(m_kept_costs.begin(), m_kept_costs.end(), [](const auto& a, const auto& b) {
            return std::tie(a.second, a.first) < std::tie(b.second, b.first);
        });
        support::remove_tree(trial_folder(worst->first));
        m_kept_costs.erase(worst);
    }
    if (m_kept_costs.contains(trial)) {
        move_folder(take_running(job_id), trial_folder(trial));
    } else {
        discard(job_id);
    }
}

void WorkArea::keep_finalist(std::uint64_t job_id, std::int64_t trial)
{
    keep_if_among_best(job_id, trial, std::numeric_limits<double>::lowest());
}

std::optional<fs::path> WorkArea::finish(std::optional<std::int64_t> winner)
{
    remove_unfinished();
    for (const auto& [trial, cost] : m_kept_costs) {
        if (trial != winner) {
            support::remove_tree(trial_folder(trial));
        }
    }
    return winner && m_kept_costs.contains(*winner) ? std::optional(trial_folder(*winner)) : std::nullopt;
}

fs::path WorkArea::failure_folder(std::int64_t trial) const
{
    return m_root / fmt::format("failed-{}", trial);
}

fs::path WorkArea::take_running(std::uint64_t job_id)
{
    const auto running = m_running.extract(job_id);
    return running ? running.mapped() : fs::path();
}

fs::path WorkArea::trial_folder(std::int64_t trial) const
{
    return m_root / fmt::format("trial-{}", trial);
}

void WorkArea::remove_unfinished() const
{
    for (const fs::path& folder : support::glob(support::glob_escape(m_root.native()) + "/running-[0-9]*")) {
        support::remove_tree(folder);
    }
}

} // namespace lamarck::evaluator
