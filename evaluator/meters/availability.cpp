#include "evaluator/meters/availability.hpp"

#include "evaluator/meters/events.hpp"
#include "evaluator/meters/launchers.hpp"
#include "evaluator/meters/power_meter.hpp"
#include "evaluator/meters/rapl.hpp"
#include "evaluator/plan/confine.hpp"
#include "evaluator/process/counters.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lamarck::evaluator {
using problems::MetricSource;
using support::InputError;
namespace {

/// The words of the command as far as they are known without a configuration.
std::vector<std::string> outline(const problems::Stage& stage)
{
    const auto with_blanks = [](const problems::Template& text) {
        std::string result;
        for (const problems::Template::Part& part : text.parts()) {
            result += part.kind == problems::Template::Part::Kind::literal ? part.text : "_";
        }
        return result;
    };
    std::vector<std::string> words = support::split_words(stage.shell ? with_blanks(*stage.shell) : "");
    std::transform(stage.run.begin(), stage.run.end(), std::back_inserter(words), with_blanks);
    if (stage.launcher) {
        const std::vector<problems::Template>& prefix = stage.launcher->prefix;
        std::transform(prefix.begin(), prefix.end(), std::inserter(words, words.begin()), with_blanks);
    }
    return words;
}

void refuse_fault(const std::string& fault)
{
    if (!fault.empty()) {
        throw InputError(fault);
    }
}

void try_energy(const MetricSource::Energy& energy, const problems::Stage& stage, const std::filesystem::path& folder)
{
    if (!stage.is_exclusive) {
        throw InputError(fmt::format("a meter sees the whole machine, but other stages may run beside {}; add "
                                     "\"exclusive\": true to that stage",
                                     support::in_quotes(stage.name)));
    }
    if (const auto* rapl = std::get_if<MetricSource::Rapl>(&energy.meter)) {
        require_counting(find_zones(rapl->domain));
    } else {
        const support::Flag never;
        StagePlan plan{&stage};
        const problems::Value place(folder.native());
        add_confinement(plan, problems::Assignment({{std::string(problems::k_problem_dir), place},
                                                    {std::string(problems::k_work_dir), place}}));
        refuse_fault(
            PowerMeter(std::get<MetricSource::Meter>(energy.meter), folder, never, plan.confinement.without_copies())
                .fault());
    }
}

void try_metric(const MetricSource& metric, const problems::Stage& stage, const std::filesystem::path& folder)
{
    refuse_launcher(metric, stage, outline(stage));
    if (const auto* counter = std::get_if<MetricSource::Counter>(&metric.from)) {
        refuse_fault(Counter(countable_event(counter->event), Counter::Target::this_thread).read().fault);
    } else if (const auto* energy = std::get_if<MetricSource::Energy>(&metric.from)) {
        try_energy(*energy, stage, folder);
    }
}

} // namespace

void require_meters(const problems::Problem& problem, const problems::Procedure& procedure)
{
    for (const problems::Stage& stage : procedure.stages) {
        for (const MetricSource& metric : stage.metrics) {
            try {
                try_metric(metric, stage, problem.definition.folder());
            } catch (const InputError& error) {
                throw InputError(metric.place + ": " + error.what());
            }
        }
    }
}

} // namespace lamarck::evaluator
