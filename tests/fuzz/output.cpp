#include "evaluator/exastencils/generator_log.hpp"
#include "evaluator/exastencils/solver_log.hpp"
#include "evaluator/metrics/metrics.hpp"
#include "evaluator/outputs/comparison.hpp"
#include "support/error.hpp"
#include "tests/fuzz/target.hpp"

namespace lamarck::fuzz {
namespace {

using problems::MetricSource;

void extract_metrics(const std::string& input)
{
    static const std::vector<MetricSource> k_sources{
        {"t", MetricSource::Regex{support::Pattern(R"(time: ([\d.]+))"), ""}},
        {"t", MetricSource::Regex{support::Pattern(R"(t=(\S*))"), ""}, MetricSource::Pick::mean},
        {"t", MetricSource::JsonFile{"out", "runs.0.time"}},
        {"t", MetricSource::CsvFile{"out", "time", "solve"}},
        {"t", MetricSource::CsvFile{"out", std::size_t{2}, ""}, MetricSource::Pick::max}};
    const auto folder = as_file("out", input).parent_path();
    for (const MetricSource& source : k_sources) {
        try {
            evaluator::extract_metric(source, {.out = input}, folder);
        } catch (const support::InputError&) {
        } catch (const support::Failure&) {
        }
    }
}

const Target k_output("output", [](const std::string& input) {
    extract_metrics(input);
    evaluator::read_generator_log(input, input);
    evaluator::find_convergence_fault(evaluator::read_solver_log(input), 1e-6, 1e-12);
    const problems::OutputRule rule{.relative = 1e-6};
    const auto printing = [](std::string text) {
        return evaluator::RunOutput{{{.text = std::move(text)}}, {{"n", "1"}}};
    };
    evaluator::OutputReference reference{"", {{"run", printing(input)}}};
    require(evaluator::find_differences(rule, reference, "run", printing(input + "\n")).empty(),
            "an output agrees with itself");
    evaluator::find_differences(rule, reference, "run", {{{.text = input.substr(input.size() / 2)}}, {{"n", "a 2"}}});
    evaluator::learn_variation(rule, reference, "run", printing(input.substr(0, input.size() / 2)));
    evaluator::describe_compared(evaluator::OutputReference::from_text(reference.text()).value());
});

} // namespace
} // namespace lamarck::fuzz
