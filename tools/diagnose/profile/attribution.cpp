#include "tools/diagnose/profile/attribution.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/profile/activity.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

namespace lamarck::tools::diagnose {
using problems::Assignment;
using problems::Value;
namespace {

constexpr std::size_t k_hot_lines_kept = 4;

/// A thread with less than this part of the busiest one's CPU time is taken for a helper.
constexpr double k_helper_share = 0.1;

using Id = std::int64_t;

Value ratio(double part, double whole)
{
    return Value(whole > 0 ? support::round_to_digits(part / whole, 4) : 0.0);
}

/// Seconds, by what they were spent on.
struct TimeBreakdown {
    double all = 0;
    double in_kernel = 0;
    double blocked = 0;
    double formatting = 0;
    std::map<Activity, double> by_activity;

    double add(const Sample& sample, Activity activity)
    {
        // A thread that sleeps at a barrier waits for work that is counted elsewhere.
        const double waited = activity == Activity::sync ? 0 : sample.blocked;
        const double seconds = sample.in_user + sample.in_kernel + waited;
        all += seconds;
        in_kernel += sample.in_kernel;
        blocked += waited;
        formatting += activity == Activity::io ? sample.in_user : 0;
        by_activity[activity == Activity::startup ? Activity::library : activity] += seconds;
        return seconds;
    }

    void write_metrics(Assignment& metrics, const std::string& prefix)
    {
        for (const auto& [name, seconds] : {std::pair{"compute_share", by_activity[Activity::compute]},
                                            {"library_share", by_activity[Activity::library]},
                                            {"mpi_share", by_activity[Activity::mpi]},
                                            {"io_share", by_activity[Activity::io]},
                                            {"sync_share", by_activity[Activity::sync]},
                                            {"formatting_share", formatting},
                                            {"kernel_share", in_kernel},
                                            {"blocked_share", blocked}}) {
            metrics.set(prefix + name, ratio(seconds, all));
        }
    }
};

struct SpotTotals {
    TimeBreakdown time;
    std::map<std::string, double> counts;
    std::map<Id, std::map<Id, double>> work; ///< By process and thread.
    bool is_openmp = false;
    std::map<std::pair<std::size_t, Activity>, std::map<std::string, double>> calls; ///< By line, kind and name.

    std::vector<HotLine> hottest_lines(double total) const
    {
        std::vector<HotLine> lines;
        for (const auto& [place, names] : calls) {
            HotLine line{place.first};
            double most = 0;
            for (const auto& [name, seconds] : names) {
                line.share += seconds / total;
                line.call = seconds > most ? name : line.call;
                most = std::max(most, seconds);
            }
            if (line.line > 0 && line.share * total >= 0.05 * time.all) {
                lines.push_back(std::move(line));
            }
        }
        std::stable_sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) { return a.share > b.share; });
        lines.resize(std::min(lines.size(), k_hot_lines_kept));
        return lines;
    }
};

class Attributor {
public:
    Attributor(const Profile& profile, const std::vector<LineChain>& chains, std::vector<Region> regions)
        : m_profile(profile), m_chains(chains), m_regions(std::move(regions))
    {
        m_frames.reserve(profile.frames.size());
        for (const Frame& frame : profile.frames) {
            m_frames.push_back({activity_of(frame), is_openmp(frame), could_be_own(frame.module)});
        }
        const auto has_lines = [&](std::size_t frame) { return !chains[frame].empty(); };
        const bool any_has_lines = std::any_of(chains.begin(), chains.end(), [](const auto& c) { return !c.empty(); });
        for (const Sample& sample : profile.samples) {
            if (std::any_of(sample.stack.begin(), sample.stack.end(), [&](std::size_t frame) {
                    return any_has_lines ? has_lines(frame) : m_frames[frame].could_be_own;
                })) {
                m_processes.insert(sample.process);
            }
        }
    }

    Attribution finish(const std::vector<std::string>& counters)
    {
        Attribution result;
        for (const Sample& sample : m_profile.samples) {
            if (m_processes.contains(sample.process)) {
                add(sample);
                result.ticks += sample.counter.empty() ? 1 : 0;
            }
        }
        if (result.ticks == 0) {
            return result;
        }
        for (auto& [region, spot] : m_spots) {
            result.spots.push_back(summary(m_regions[region], spot, counters));
        }
        std::stable_sort(result.spots.begin(), result.spots.end(),
                         [](const HotSpot& a, const HotSpot& b) { return a.share > b.share; });
        m_total.write_metrics(result.totals, "total_");
        write_thread_metrics(result.totals);
        return result;
    }

private:
    struct FrameKind {
        Activity activity;
        bool is_openmp;
        bool could_be_own;
    };

    struct ThreadSpan {
        Id process = 0;
        double first = 0;
        double last = 0;
        double seconds = 0;
    };

    /// The depth of the innermost frame of the user's own; the stack's if there is none.
    std::size_t own_depth(const std::vector<std::size_t>& stack) const
    {
        auto own =
            std::find_if(stack.begin(), stack.end(), [&](std::size_t frame) { return !m_chains[frame].empty(); });
        if (own == stack.end()) {
            own = std::find_if(stack.begin(), stack.end(), [&](std::size_t frame) {
                return m_frames[frame].could_be_own && m_frames[frame].activity == Activity::library &&
                       m_profile.frames[frame].symbol != "_start";
            });
        }
        return own - stack.begin();
    }

    /// Code that was inlined into a loop belongs to that loop, but a call of a library stays where it is written.
    std::pair<std::size_t, std::size_t> region_and_line(std::size_t frame, Activity activity)
    {
        const LineChain& chain = m_chains[frame];
        std::optional<std::pair<std::size_t, std::size_t>> found;
        for (const Place& place : chain) {
            const auto region = region_at(m_regions, place.file, place.first_line);
            const bool is_loop = region && m_regions[*region].kind != Region::Kind::routine;
            if (region && (!found || is_loop)) {
                found = {*region, place.first_line};
            }
            if (is_loop || activity == Activity::mpi || activity == Activity::io) {
                break;
            }
        }
        if (found) {
            return *found;
        }
        const Frame& code = m_profile.frames[frame];
        const std::string file =
            chain.empty() ? std::filesystem::path(code.module).filename().native() : chain.back().file;
        const std::string routine = plain_routine_name(code.symbol);
        const auto [known, is_new] = m_unread.try_emplace({file, routine}, m_regions.size());
        if (is_new) {
            m_regions.push_back({Region::Kind::routine, {file}, routine});
        }
        return {known->second, chain.empty() ? 0 : chain.back().first_line};
    }

    /// `called` are the frames within the user's own. The outermost with a known activity decides, since MPI also reads
    /// and writes. A lock that another library takes counts as time in that library.
    Activity activity_in(std::span<const std::size_t> called) const
    {
        Activity activity = Activity::library;
        for (const std::size_t frame : called) {
            const Activity own = m_frames[frame].activity;
            activity = own != Activity::library || activity == Activity::sync ? own : activity;
        }
        return activity;
    }

    void add(const Sample& sample)
    {
        const std::size_t depth = own_depth(sample.stack);
        const bool has_own = depth < sample.stack.size();
        Activity activity =
            depth == 0 && has_own ? Activity::compute : activity_in(std::span(sample.stack).first(depth));
        const bool is_parallel = std::any_of(sample.stack.begin(), sample.stack.end(),
                                             [&](std::size_t frame) { return m_frames[frame].is_openmp; });
        note_thread(sample, is_parallel);
        if (!has_own) {
            // The helper threads of libraries sleep through the whole run.
            if (sample.counter.empty()) {
                m_total.add(sample, is_parallel ? Activity::sync : activity);
            }
            return;
        }
        const Frame* callee = depth == 0 ? nullptr : &m_profile.frames[sample.stack[depth - 1]];
        const bool may_write = callee != nullptr && activity == Activity::library && may_be_fortran_io(*callee);
        const auto [region, line] = region_and_line(sample.stack[depth], may_write ? Activity::io : activity);
        if (may_write && m_regions[region].facts.value_or(Facts()).writes > 0) {
            activity = Activity::io;
        }
        m_total.add(sample, activity);
        SpotTotals& spot = m_spots[region];
        const double seconds = spot.time.add(sample, activity);
        spot.counts[sample.counter] += sample.count;
        spot.calls[{line, activity}][callee != nullptr ? name_of_call(*callee) : ""] += seconds;
        if (activity != Activity::sync && seconds > 0) {
            spot.work[sample.process][sample.thread] += seconds;
            spot.is_openmp = spot.is_openmp || is_parallel;
        }
    }

    void note_thread(const Sample& sample, bool is_parallel)
    {
        if (is_parallel) {
            m_teams[sample.process].insert(sample.thread);
        }
        if (sample.counter.empty()) {
            ThreadSpan& span =
                m_spans.try_emplace(sample.thread, ThreadSpan{sample.process, sample.moment}).first->second;
            span.last = sample.moment;
            span.seconds += sample.in_user + sample.in_kernel;
        }
    }

    /// The part of the time for which the average thread would wait for the slowest.
    Value imbalance_of(const SpotTotals& spot)
    {
        double mean = 0;
        double longest = 0;
        for (const auto& [process, threads] : spot.work) {
            const auto team =
                static_cast<double>(std::max(threads.size(), spot.is_openmp ? m_teams[process].size() : 1));
            double most = 0;
            for (const auto& [thread, seconds] : threads) {
                mean += seconds / team;
                most = std::max(most, seconds);
            }
            longest += most;
        }
        return ratio(longest - mean, longest);
    }

    HotSpot summary(const Region& region, SpotTotals& totals, const std::vector<std::string>& counters)
    {
        HotSpot spot{region, ratio(totals.time.all, m_total.all).real(), {}, totals.hottest_lines(m_total.all)};
        spot.metrics.set("share", Value(*spot.share));
        spot.metrics.set("seconds", ratio(totals.time.all, 1));
        totals.time.write_metrics(spot.metrics, "");
        spot.metrics.set("thread_imbalance", imbalance_of(totals));
        for (const std::string& counter : counters) {
            spot.metrics.set(counter, Value(totals.counts[counter]));
        }
        return spot;
    }

    /// Threads that run one after the other do not compete, so what counts is the most at one time.
    void write_thread_metrics(Assignment& totals) const
    {
        double busiest = 0;
        for (const auto& [thread, span] : m_spans) {
            busiest = std::max(busiest, span.seconds);
        }
        std::vector<ThreadSpan> workers;
        double running = 0;
        double preempted = 0;
        for (const auto& [thread, span] : m_spans) {
            if (span.seconds >= k_helper_share * busiest) {
                workers.push_back(span);
                running += span.seconds;
                preempted += m_profile.preempted.contains(thread) ? m_profile.preempted.at(thread) : 0;
            }
        }
        std::int64_t most_threads = 0;
        std::int64_t most_processes = 0;
        for (const ThreadSpan& latest : workers) {
            std::int64_t threads = 0;
            std::set<Id> processes;
            for (const ThreadSpan& span : workers) {
                if (span.first <= latest.first && latest.first <= span.last) {
                    ++threads;
                    processes.insert(span.process);
                }
            }
            most_threads = std::max(most_threads, threads);
            most_processes = std::max<std::int64_t>(most_processes, std::ssize(processes));
        }
        totals.set("threads", Value(most_threads));
        totals.set("processes", Value(most_processes));
        totals.set("preempted_share", ratio(preempted, preempted + running));
    }

    const Profile& m_profile;
    const std::vector<LineChain>& m_chains;
    std::vector<Region> m_regions;
    std::vector<FrameKind> m_frames;
    std::set<Id> m_processes;
    std::map<std::pair<std::string, std::string>, std::size_t> m_unread; ///< Regions known only by file and routine.
    std::map<std::size_t, SpotTotals> m_spots;
    TimeBreakdown m_total;
    std::map<Id, std::set<Id>> m_teams;
    std::map<Id, ThreadSpan> m_spans;
};

} // namespace

std::string plain_routine_name(std::string_view symbol)
{
    const std::string whole = support::replace_all(symbol, "(anonymous namespace)", "");
    std::string_view name = std::string_view(whole).substr(0, whole.find_first_of("(<.", 1));
    for (const std::string_view mark : {"::", "_MOD_", "_mp_"}) {
        const std::size_t at = name.rfind(mark);
        name.remove_prefix(at == std::string_view::npos ? 0 : at + mark.size());
    }
    return std::string(name.substr(0, name.find_last_not_of('_') + 1));
}

std::optional<std::size_t> region_at(const std::vector<Region>& regions, const std::string& file, std::size_t line)
{
    for (std::size_t index = regions.size(); index-- > 0;) {
        const Place& place = regions[index].place;
        if (place.first_line <= line && line <= place.last_line && line > 0 && place.file == file) {
            return index;
        }
    }
    return std::nullopt;
}

Attribution attribute(const Profile& profile, const std::vector<LineChain>& chains, const std::vector<Region>& regions,
                      const std::vector<std::string>& counters)
{
    return Attributor(profile, chains, regions).finish(counters);
}

} // namespace lamarck::tools::diagnose
