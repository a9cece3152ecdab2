#include "evaluator/outputs/output_check.hpp"

#include "evaluator/outputs/collection.hpp"
#include "evaluator/outputs/comparison.hpp"
#include "problems/file/redaction.hpp"
#include "support/secrets.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {
using problems::Status;
namespace {

/// Longer than the step of any clock that programs print.
constexpr double k_shortest_pause = 1.05;
constexpr double k_fewest_pauses = 3;
constexpr double k_most_pauses = 40;

std::string host_name()
{
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

/// The baseline's run is stored.
void remove_secrets(RunOutput& run, const StagePlan& plan, const problems::Problem& problem)
{
    std::vector<std::string> variables = problems::literal_variables(problem.definition.document);
    for (const auto& [name, value] : plan.variables) {
        variables.push_back(name + "=" + value.value_or(""));
    }
    for (RunOutput::Source& source : run.sources) {
        source.text = support::without_secrets(std::move(source.text), variables);
        source.file = support::without_secrets(std::move(source.file), variables);
    }
    std::erase_if(run.given, [](const auto& given) { return support::names_a_secret(given.first); });
    for (auto& [name, value] : run.given) {
        value = support::without_secrets(std::move(value), variables);
    }
}

} // namespace

OutputCheck::OutputCheck(const EvaluatorContext& context, const Request& request, problems::Outcome& outcome)
    : m_context(context), m_request(request), m_outcome(outcome),
      m_is_baseline(request.configuration == context.problem.baseline)
{
    if (auto known =
            request.run_plan.reference ? OutputReference::from_text(*request.run_plan.reference) : std::nullopt) {
        m_reference = std::move(*known);
    } else if (m_is_baseline) {
        m_reference.baseline = support::without_secrets(context.problem.space.searched(request.configuration).str());
    }
}

bool OutputCheck::covers(const problems::Stage& stage) const
{
    const auto& rule = m_context.procedure.protocol.output;
    return rule && (rule->file.empty() || &stage == &m_context.procedure.stages.back()) &&
           (m_is_baseline || m_reference.stages.contains(stage.name));
}

StagePlan OutputCheck::adapted(StagePlan plan, bool is_further_run) const
{
    if (const auto run = m_reference.stages.find(plan.stage->name);
        m_request.run_plan.is_paused && run != m_reference.stages.end()) {
        // Pauses of a tenth of a second change a clock that prints decimals, and many of them also hit the short phases
        // of a run.
        const double shortest = is_further_run ? k_shortest_pause / 10 : k_shortest_pause;
        const double count = std::clamp(run->second.seconds / shortest,
                                        is_further_run ? k_most_pauses / 2 : k_fewest_pauses, k_most_pauses);
        const double interval = run->second.seconds / (count + 1);
        plan.pauses = {static_cast<int>(count), interval, std::max(interval, shortest)};
    }
    return plan;
}

void OutputCheck::check(const StagePlan& plan, const ProcessResult& result,
                        const std::vector<std::filesystem::path>& written)
{
    const problems::OutputRule& rule = *m_context.procedure.protocol.output;
    const std::string& stage = plan.stage->name;
    RunOutput run{
        {}, given_to(plan), result.seconds, result.consumption.user_seconds + result.consumption.system_seconds};
    // Reading large files disturbs a timed stage as a build would.
    std::optional<ExclusiveRunLock::Guard> guard;
    if (written.size() > 2 || !rule.file.empty()) {
        guard.emplace(m_context.run_lock, false);
    }
    try {
        run.sources = collect_output(rule, *plan.stage, result, m_request.folder, written);
    } catch (const std::runtime_error& error) {
        return m_outcome.fail(Status::wrong_output, fmt::format("no output to compare: {}", error.what()));
    }
    remove_secrets(run, plan, m_context.problem);
    if (m_is_baseline && !m_reference.stages.contains(stage)) {
        m_reference.stages.emplace(stage, std::move(run));
        m_outcome.output = m_reference.text();
    } else if (m_is_baseline && !rule.is_exact && (rule.file.empty() || !run.sources.front().is_binary)) {
        if (learn_variation(rule, m_reference, stage, run)) {
            m_outcome.output = m_reference.text();
        }
    } else if (m_outcome.differences = find_differences(rule, m_reference, stage, run);
               !m_outcome.differences.empty()) {
        const std::string& first = m_outcome.differences.front().description;
        m_outcome.fail(
            Status::wrong_output,
            m_is_baseline
                ? fmt::format(
                      R"(the output differs from run to run: {}; ignore that text, or remove "output" to have what varies left out)",
                      first)
                : "the output differs from the baseline's: " + first);
    }
}

std::map<std::string, std::string> OutputCheck::given_to(const StagePlan& plan) const
{
    std::error_code ignored;
    std::map<std::string, std::string> given{
        {"host name", host_name()}, {"real folder", std::filesystem::weakly_canonical(m_request.folder, ignored)}};
    for (const auto& [name, value] : template_values(m_context.problem, m_request.configuration, m_request.folder)) {
        given[name] = value.str();
    }
    for (const auto& [name, value] : plan.variables) {
        if (value && !name.starts_with("LAMARCK_")) {
            given["variable " + name] = *value;
        }
    }
    return given;
}

} // namespace lamarck::evaluator
