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
        m_contenders.emplace(trial, std::numeric_limits<double>::lowest());
    }
}

fs::path WorkArea::open(std::uint64_t ticket)
{
    // A folder's name is kept for good as a template's value, so names come round again. Not too soon: another host of
    // a network file system may still remember the old folder. They are equally long, for cached builds that hold one.
    constexpr std::uint64_t k_names = 1000;
    for (std::uint64_t number = (ticket - 1) % k_names + 1;; number += k_names) {
        fs::path folder = m_root / fmt::format("running-{:04}", number);
        std::error_code error;
        const auto is_taken = [&](const auto& running) { return running.second == folder; };
        if (std::none_of(m_running.begin(), m_running.end(), is_taken) && fs::create_directories(folder, error)) {
            return m_running[ticket] = std::move(folder);
        }
        if (error) {
            throw support::Failure(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
        }
    }
}

void WorkArea::discard(std::uint64_t ticket)
{
    support::remove_tree(take_running(ticket));
}

void WorkArea::keep_failure(std::uint64_t ticket, std::int64_t trial)
{
    move_folder(take_running(ticket), failure_folder(trial));
    std::erase(m_failures, trial);
    m_failures.push_back(trial);
    for (; m_failures.size() > k_failures_kept; m_failures.pop_front()) {
        support::remove_tree(failure_folder(m_failures.front()));
    }
}

void WorkArea::keep_contender(std::uint64_t ticket, std::int64_t trial, double cost)
{
    m_contenders[trial] = cost;
    // Finalists and those from before a resume have no cost here. They stay until the end and take no place.
    const auto is_ranked = [](const auto& entry) { return entry.second != std::numeric_limits<double>::lowest(); };
    if (static_cast<std::size_t>(std::count_if(m_contenders.begin(), m_contenders.end(), is_ranked)) >
        k_contenders_kept) {
        const auto worst = std::max_element(m_contenders.begin(), m_contenders.end(), [](const auto& a, const auto& b) {
            return std::tie(a.second, a.first) < std::tie(b.second, b.first);
        });
        support::remove_tree(trial_folder(worst->first));
        m_contenders.erase(worst);
    }
    if (m_contenders.contains(trial)) {
        move_folder(take_running(ticket), trial_folder(trial));
    } else {
        discard(ticket);
    }
}

void WorkArea::keep_finalist(std::uint64_t ticket, std::int64_t trial)
{
    keep_contender(ticket, trial, std::numeric_limits<double>::lowest());
}

std::optional<fs::path> WorkArea::finish(std::optional<std::int64_t> winner)
{
    remove_unfinished();
    for (const auto& [trial, cost] : m_contenders) {
        if (trial != winner) {
            support::remove_tree(trial_folder(trial));
        }
    }
    return winner && m_contenders.contains(*winner) ? std::optional(trial_folder(*winner)) : std::nullopt;
}

fs::path WorkArea::failure_folder(std::int64_t trial) const
{
    return m_root / fmt::format("failed-{}", trial);
}

fs::path WorkArea::take_running(std::uint64_t ticket)
{
    const auto running = m_running.extract(ticket);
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
