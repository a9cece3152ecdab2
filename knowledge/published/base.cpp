#include "knowledge/published/base.hpp"

#include "knowledge/published/columns.hpp"
#include "knowledge/published/scaling.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::knowledge::published {
namespace {

std::size_t working_cells(const Profile& profile)
{
    return std::count_if(profile.cells.begin(), profile.cells.end(), [](const auto& cell) { return cell.has_worked; });
}

Profile profile_of(const RelatedProblem& stored, const RatedTrials& trials, Columns& columns)
{
    struct Sum {
        double ratings = 0;
        int count = 0;
        bool has_failed = false;
    };
    const auto places = columns.place(stored);
    std::vector<Sum> sums(columns.configurations().size());
    for (std::size_t reading = 0; reading < places.size(); ++reading) {
        if (!places[reading]) {
            continue;
        }
        Sum& sum = sums[*places[reading]];
        sum.has_failed = sum.has_failed || !stored.readings[reading].cost;
        if (const double rating = trials.transform.rating_of(trials.values[reading]); std::isfinite(rating)) {
            sum.ratings += rating;
            ++sum.count;
        }
    }
    Profile profile{stored.label, {}, trials.transform};
    for (std::uint32_t column = 0; column < sums.size(); ++column) {
        if (const Sum& sum = sums[column]; sum.count > 0 || sum.has_failed) {
            profile.cells.push_back({column, sum.ratings / std::max(sum.count, 1), sum.count > 0});
        }
    }
    return profile;
}

/// Scales the profile if that is the rule. Returns why it cannot take part, as a phrase, or else nothing.
std::string scale_or_reject(Profile& profile, const RelatedProblem& stored, const RatedTrials& trials, Scale scale)
{
    if (!trials.fault.empty()) {
        return trials.fault;
    }
    if (scale != Scale::baseline || working_cells(profile) == 0) {
        return "";
    }
    const auto& baseline = stored.selection.problem.baseline;
    for (std::size_t reading = 0; baseline && reading < trials.values.size(); ++reading) {
        const double rating = trials.transform.rating_of(trials.values[reading]);
        if (stored.readings[reading].configuration == *baseline && rating > 0) {
            scale_profile(profile, k_standard_rating / rating);
            return "";
        }
    }
    return "it has no measured baseline to scale its ratings by; give it one, or use --scale common";
}

void add_related_profiles(KnowledgeBase& base, const Evidence& evidence, const RatingRule& rule, Columns& columns)
{
    std::size_t unrated = 0;
    for (const RelatedProblem& stored : evidence.related) {
        const RatedTrials trials = rate_trials(evidence, stored, rule);
        Profile profile = profile_of(stored, trials, columns);
        std::string fault = scale_or_reject(profile, stored, trials, rule.scale);
        if (fault.empty() && working_cells(profile) == 0) {
            fault = "none of its working trials is a valid configuration of this problem";
        }
        if (fault.empty()) {
            base.related.push_back(std::move(profile));
        } else {
            base.notes.push_back(
                fmt::format("Left out {}: {}{}", stored.label, fault, fault.ends_with('?') ? "" : "."));
        }
        if (!trials.fault.empty() && !rule.expression.empty() && ++unrated == evidence.related.size()) {
            throw support::InputError(fmt::format("--rating rates no related problem. Of {}, {}", stored.label, fault));
        }
    }
}

void require_ratings(const KnowledgeBase& base, const problems::Problem& problem)
{
    if (std::any_of(base.related.begin(), base.related.end(),
                    [&](const Profile& profile) { return working_cells(profile) >= base.options.fewest_ratings; })) {
        return;
    }
    std::vector<std::string> lines{fmt::format(
        "No related problem of {} has results for {} of its configurations. Measure more of a related problem with "
        "`lamarck sweep`.",
        problem.name, base.options.fewest_ratings)};
    lines.insert(lines.end(), base.notes.begin(), base.notes.end());
    throw TooLittleKnown(support::join(lines, "\n"));
}

void mark_partial_profiles(std::vector<Profile>& profiles)
{
    std::size_t fullest = 0;
    for (const Profile& profile : profiles) {
        fullest = std::max(fullest, profile.cells.size());
    }
    for (Profile& profile : profiles) {
        profile.is_partial = 2 * profile.cells.size() < fullest;
    }
}

} // namespace

std::vector<std::size_t> KnowledgeBase::raters() const
{
    std::vector<std::size_t> counts(columns.size());
    for (const Profile& profile : related) {
        for (const Profile::Cell& cell : profile.cells) {
            counts[cell.column] += cell.has_worked ? 1 : 0;
        }
    }
    return counts;
}

KnowledgeBase gather_base(const Evidence& evidence, const RatingRule& rule, bool uses_feedback,
                          const ModelOptions& options)
{
    KnowledgeBase base{.own = {evidence.problem.name}, .options = options};
    Columns columns(evidence.problem);
    add_related_profiles(base, evidence, rule, columns);
    mark_partial_profiles(base.related);
    std::erase_if(base.related, [&](const Profile& profile) { return profile.is_partial && !uses_feedback; });
    require_ratings(base, evidence.problem);
    if (evidence.own) {
        const RatedTrials trials = rate_trials(evidence, *evidence.own, rule);
        base.own = profile_of(*evidence.own, trials, columns);
        if (const std::string fault = scale_or_reject(base.own, *evidence.own, trials, rule.scale); !fault.empty()) {
            throw TooLittleKnown(fmt::format("The trials of {} cannot be rated: {}", evidence.problem.name, fault));
        }
    }
    base.columns = columns.configurations();
    if (rule.scale == Scale::common) {
        scale_to_common_level(base);
    }
    rate_failures(base);
    return base;
}

} // namespace lamarck::knowledge::published
