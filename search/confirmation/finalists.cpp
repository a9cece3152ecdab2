#include "search/confirmation/finalists.hpp"

#include "problems/fixing/fixed_parameters.hpp"
#include "search/confirmation/race_candidates.hpp"

#include <algorithm>
#include <limits>

namespace lamarck::search {
using results::Trial;
namespace {

/// Where builds took most of the time, further runs are a cheap way to prove a small gain.
int affordable_rounds(const Confirmation& confirmation)
{
    const double seconds = confirmation.options.share_for_proof * confirmation.search_seconds;
    const double round = confirmation.dispatcher.policy().round_seconds(1);
    return round > 0 ? static_cast<int>(std::min<double>(seconds / round, std::numeric_limits<int>::max())) : 0;
}

/// Whether the shortest race ends in time. Finalists may be much slower than the best.
bool has_time_for(const Confirmation& confirmation, const RaceCandidates& finalists)
{
    double round = 0;
    for (const KnownTrial& finalist : finalists.all()) {
        const results::TrialKey measured = confirmation.reader.trial(finalist.trial).same_as.value_or(finalist.trial);
        round += confirmation.dispatcher.policy().repeat_seconds(
            confirmation.reader.evaluations(measured).front().outcome.run_seconds);
    }
    // A finalist may get one more run, which is watched.
    return (problems::Protocol::k_fewest_rounds + 1) * round <= confirmation.dispatcher.seconds_left();
}

/// Enters the screened trials and then the cheapest, until there are `wanted` finalists or no time for another.
/// False if the trials ran out first.
bool fill_up(const Confirmation& confirmation, RaceCandidates& finalists, std::size_t wanted,
             std::span<const results::TrialKey> screened)
{
    const auto is_complete_with = [&](const Trial& trial) {
        if (finalists.all().size() < wanted) {
            RaceCandidates more = finalists;
            more.enter(trial);
            if (more.all().size() > finalists.all().size() && !has_time_for(confirmation, more)) {
                wanted = finalists.all().size();
            } else {
                finalists.enter(trial);
            }
        }
        return finalists.all().size() >= wanted;
    };
    const results::Reader& reader = confirmation.reader;
    if (std::ranges::none_of(screened, [&](results::TrialKey key) { return is_complete_with(reader.trial(key)); })) {
        reader.cheapest(confirmation.study.search().revision, is_complete_with);
    }
    return finalists.all().size() == wanted;
}

bool would_overrun(const Dispatcher& dispatcher)
{
    const double left_after = dispatcher.seconds_left() - dispatcher.policy().round_seconds(0);
    return dispatcher.is_late() && left_after < -tolerated_overrun(dispatcher);
}

} // namespace

double tolerated_overrun(const Dispatcher& dispatcher)
{
    constexpr double k_share = 0.015;
    return k_share * dispatcher.time_limit();
}

std::optional<results::RaceResult> confirm(const Confirmation& confirmation, std::optional<results::TrialKey> preferred,
                                           std::optional<results::TrialKey> unreduced,
                                           std::span<const results::TrialKey> screened)
{
    const results::Reader& reader = confirmation.reader;
    const results::Search& search = confirmation.study.search();
    const problems::Problem& problem = confirmation.problem;
    const auto round_seconds = [&] {
        return confirmation.dispatcher.policy().round_seconds(confirmation.protocol.finalists);
    };
    std::optional<results::RaceResult> race;
    for (int races = 0; races < confirmation.options.most_races; ++races) {
        RaceCandidates finalists(confirmation.space());
        analysis::RaceOptions rules{
            .rounds = confirmation.protocol.rounds, .seed = search.plan.settings.seed, .is_late = [&] {
                return confirmation.dispatcher.seconds_left() < round_seconds();
            }};
        rules.affordable_rounds = affordable_rounds(confirmation);
        const auto baseline = problem.baseline
                                  ? reader.find_trial(search.revision, problem.space.searched(*problem.baseline))
                                  : std::nullopt;
        if (baseline && baseline->cost) {
            rules.may_reference_win = problems::lies_in(confirmation.space(), *problem.baseline);
            rules.reference = rules.may_reference_win ? finalists.enter(*baseline)
                                                      : finalists.enter_apart({baseline->key, *problem.baseline});
        }
        std::size_t wanted = std::max<std::size_t>(2, finalists.all().size() + confirmation.protocol.finalists);
        const auto position = preferred ? finalists.enter(reader.trial(*preferred)) : std::nullopt;
        rules.preferred = problem.reduces ? position : std::nullopt;
        // The reduction judges by single runs, so noise can make it drop a setting that matters.
        if (unreduced) {
            const std::size_t before = finalists.all().size();
            finalists.enter(reader.trial(*unreduced));
            wanted += finalists.all().size() - before;
        }
        const bool may_be_more = fill_up(confirmation, finalists, wanted, screened);
        rules.candidates = finalists.all().size();
        // Alone with its duplicates, the baseline still has to be named the winner.
        if (rules.candidates == (rules.may_reference_win ? 0 : 1) ||
            (rules.candidates == 1 && reader.tally(search.revision)[problems::Status::ok] < 2)) {
            break;
        }
        std::vector<problems::Configuration> configurations;
        for (const KnownTrial& finalist : finalists.all()) {
            configurations.push_back(finalist.configuration);
        }
        confirmation.dispatcher.build_from_same_files(configurations);
        race = race_in_time(confirmation.dispatcher, rules, finalists.all(),
                            [&] { return would_overrun(confirmation.dispatcher); });
        if (!race) {
            break;
        }
        bool are_all_out = may_be_more && rules.candidates > 1;
        for (std::size_t index = 0; index < rules.candidates; ++index) {
            race->candidates[index].trial = finalists.all()[index].trial;
            are_all_out = are_all_out && (index == rules.reference || race->candidates[index].has_failed);
        }
        if (!are_all_out &&
            (!analysis::has_step(*race) || confirmation.dispatcher.seconds_left() < rules.rounds * round_seconds())) {
            break;
        }
    }
    return race;
}

} // namespace lamarck::search
