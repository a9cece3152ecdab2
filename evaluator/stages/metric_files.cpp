#include "evaluator/stages/metric_files.hpp"

#include "evaluator/metrics/metrics.hpp"
#include "problems/inputs/file_state.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

bool is_copy_of_input(const std::string& path, const problems::InputRecord& inputs)
{
    const problems::FileState state = problems::state_of(path);
    return std::any_of(inputs.files.begin(), inputs.files.end(),
                       [&](const auto& input) { return input.second.has_content_of(state); });
}

} // namespace

MetricFiles::MetricFiles(const EvaluatorContext& context, const StagePlan& plan, const std::filesystem::path& folder)
    : m_context(context), m_plan(plan)
{
    for (const problems::MetricSource& metric : plan.stage->metrics) {
        if (const std::string name = metric_file(metric); !name.empty()) {
            const std::string path = folder / plan.stage->folder / name;
            m_files.push_back({&metric, path, PathStatus::of(path)});
        }
    }
}

void MetricFiles::reject_stale(const problems::InputRecord& inputs, ProcessResult& result) const
{
    for (const File& file : m_files) {
        const std::string name = metric_file(*file.metric);
        const bool is_written = PathStatus::of(file.path) != file.before;
        const bool is_ever_written = m_context.facts.with([&](StageFacts& facts) {
            const std::string key = m_plan.stage->name + "/" + name;
            return is_written ? facts.metric_files.insert(key).second : facts.metric_files.contains(key);
        });
        if (!is_written && file.before.is_file() &&
            (is_ever_written || (m_context.problem.goal.objective.formula.reads(file.metric->name) &&
                                 is_copy_of_input(file.path, inputs)))) {
            result.readings[file.metric->name].fault =
                fmt::format("{} was not written; it is left from earlier", support::in_quotes(name));
        }
    }
}

} // namespace lamarck::evaluator
