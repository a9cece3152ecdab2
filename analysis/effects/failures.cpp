#include "analysis/effects/failures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace lamarck::analysis {
using problems::Slot;
namespace {

struct FailureCount {
    std::size_t trials = 0;
    std::size_t failures = 0;

    FailureCount operator-(const FailureCount& other) const
    {
        return {trials - other.trials, failures - other.failures};
    }

    double log_likelihood() const
    {
        const auto term = [&](std::size_t count) {
            const auto real = static_cast<double>(count);
            return count == 0 ? 0 : real * std::log(real / static_cast<double>(trials));
        };
        return term(failures) + term(trials - failures);
    }
};

/// The G statistic for `part` failing more often than the rest of `all`; 0 if it does not.
double excess_of(FailureCount part, FailureCount all, const FailureRuleOptions& options)
{
    const FailureCount rest = all - part;
    if (part.failures < options.fewest_failures || part.failures * rest.trials <= rest.failures * part.trials) {
        return 0;
    }
    return 2 * (part.log_likelihood() + rest.log_likelihood() - all.log_likelihood());
}

struct FailingAssignment {
    Slot slot = 0;
    Code code = 0;
    FailureCount count;
    double excess = 0;
};

/// The assignment whose trials stand out most among `trials`.
std::optional<FailingAssignment> find_failing_assignment(const Evidence& evidence, std::span<const std::size_t> trials,
                                                         const std::vector<std::uint8_t>& has_failed,
                                                         const FailureRuleOptions& options)
{
    std::size_t levels = 1;
    std::optional<FailingAssignment> worst;
    for (Slot slot = 0; slot < evidence.factors.size(); ++slot) {
        const Factor& factor = evidence.factors[slot];
        levels += factor.levels.size();
        std::array<FailureCount, k_codes> counts{};
        FailureCount all{trials.size()};
        for (const std::size_t trial : trials) {
            ++counts[factor.codes[trial]].trials;
            counts[factor.codes[trial]].failures += has_failed[trial];
            all.failures += has_failed[trial];
        }
        for (std::size_t code = 0; code < factor.levels.size(); ++code) {
            // It is compared with the parameter's other values, or it would be blamed for what makes it active.
            const double excess = excess_of(counts[code], all - counts[k_inactive] - counts[k_fixed], options);
            if (!worst || excess > worst->excess) {
                worst = {slot, static_cast<Code>(code), counts[code], excess};
            }
        }
    }
    const double threshold = options.least_g_statistic + 2 * std::log(static_cast<double>(levels));
    return worst && worst->excess > threshold ? worst : std::nullopt;
}

problems::Status commonest_failure(const Evidence& evidence, std::span<const std::size_t> trials)
{
    std::map<problems::Status, std::size_t> tally;
    for (const std::size_t trial : trials) {
        tally[evidence.trials[trial].status] += evidence.trials[trial].cost ? 0 : 1;
    }
    return std::max_element(tally.begin(), tally.end(), [](auto a, auto b) { return a.second < b.second; })->first;
}

} // namespace

std::vector<FailureRule> find_failure_rules(const Evidence& evidence, const FailureRuleOptions& options)
{
    std::vector<std::uint8_t> has_failed(evidence.trials.size(), 1);
    for (const std::size_t trial : evidence.working) {
        has_failed[trial] = 0;
    }
    std::vector<std::size_t> left(has_failed.size());
    std::iota(left.begin(), left.end(), 0);
    FailureCount all{left.size(), left.size() - evidence.working.size()};
    std::vector<FailureRule> failure_rules;
    while (failure_rules.size() < options.most_rules && all.failures >= options.fewest_failures) {
        FailureRule failure_rule;
        FailureCount own;
        std::vector<std::size_t> matching = left;
        while (const auto worst = failure_rule.parts.size() < 2
                                      ? find_failing_assignment(evidence, matching, has_failed, options)
                                      : std::nullopt) {
            const Factor& factor = evidence.factors[worst->slot];
            failure_rule.parts.push_back({factor.name, factor.levels[worst->code]});
            own = worst->count;
            std::erase_if(matching, [&](std::size_t trial) { return factor.codes[trial] != worst->code; });
        }
        if (failure_rule.parts.empty()) {
            break;
        }
        all = all - own;
        failure_rules.push_back({std::move(failure_rule.parts), own.trials, own.failures, all.trials, all.failures,
                                 commonest_failure(evidence, matching)});
        std::erase_if(left,
                      [&](std::size_t trial) { return std::binary_search(matching.begin(), matching.end(), trial); });
    }
    return failure_rules;
}

} // namespace lamarck::analysis
