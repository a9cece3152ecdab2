#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tools/predict/learning/training.hpp"
#include "tools/predict/model_file.hpp"

#include <cmath>

namespace lamarck::testing {
namespace {

using namespace tools::predict;

/// The ratio is the third counter to the power of `effect`, times noise that the cases of a kernel share.
Task planted_task(std::size_t kernels, double effect, std::uint64_t seed)
{
    support::Random random(seed);
    Task task;
    for (std::size_t kernel = 0; kernel < kernels; ++kernel) {
        const std::vector<double> counters{random.unit(), random.unit(), std::exp(random.normal()), NAN};
        const double ratio = 3 * std::pow(counters[2], effect) * std::exp(0.2 * random.normal());
        for (const double size : {1, 4}) {
            const double time = size * std::exp(random.normal());
            task.pairs.push_back({kernel, {counters, time, NAN}, time * ratio});
        }
    }
    return task;
}

TEST_CASE("every kind of model beats the constant ratio where a counter tells the ratio", "[predict]")
{
    const Task task = planted_task(30, 1, 1);
    const Choice choice = choose_model_kind(task, {});
    CHECK(choice.model_kind.learner != Learner::ratio);
    for (const ModelScore& score : choice.scores) {
        INFO(score.model_kind.name());
        CHECK((score.model_kind.learner == Learner::ratio || score.error < choice.scores.front().error));
    }
    CHECK(Training(task, all_rows(task)).fit({Learner::linear}).inputs.front().position == 2);
}

TEST_CASE("counters that only identify kernels cost little against the constant ratio", "[predict]")
{
    double own = 0;
    double ratio = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const Evaluation evaluation = evaluate(planted_task(8, 0, seed), {});
        own += evaluation.error;
        ratio += evaluation.baselines.front().error;
    }
    CHECK(own < 1.25 * ratio);
}

TEST_CASE("what a held-out kernel measured on the target has no effect on its prediction", "[predict]")
{
    Task task = planted_task(8, 1, 2);
    const Evaluation before = evaluate(task, {});
    task.pairs[0].target *= 1000;
    task.pairs[1].target /= 1000;
    const Evaluation after = evaluate(task, {});
    for (const std::size_t pair : {0, 1}) {
        CHECK(after.pairs[pair].predicted == before.pairs[pair].predicted);
        CHECK(after.pairs[pair].factor == before.pairs[pair].factor);
    }
    CHECK(after.pairs[2].predicted != before.pairs[2].predicted);
}

TEST_CASE("intervals hold about four cases in five, with many kernels and with few", "[predict]")
{
    const std::size_t kernels = GENERATE(6, 120);
    const std::size_t tasks = 240 / kernels;
    double coverage = 0;
    for (std::uint64_t seed = 0; seed < tasks; ++seed) {
        coverage += evaluate(planted_task(kernels, 1, seed), {Learner::linear, Response::log_ratio}).coverage;
    }
    CHECK(coverage / static_cast<double>(tasks) == Approx(0.8).margin(0.08));
}

TEST_CASE("an input that was constant in training has no effect", "[predict]")
{
    Task task = planted_task(7, 1, 4);
    for (Task::Pair& pair : task.pairs) {
        pair.target *= 50.3 / pair.source.time;
        pair.source.time = 50.3;
    }
    const Learner learner = GENERATE(Learner::linear, Learner::quadratic, Learner::network);
    const FittedModel model = Training(task, all_rows(task)).fit({learner, Response::log_value});
    Observation source = task.pairs.front().source;
    source.time = 51;
    CHECK(model.scaled_inputs(source).back() == 0);
}

TEST_CASE("a model reads back as it was, and any damage is detected", "[predict]")
{
    const Task task = planted_task(3, 1, 3);
    const FittedModel fitted = Training(task, all_rows(task)).fit({Learner::quadratic});
    const Model model{"cpu", {"a", "b", "c", "d"}, {}, true, {{"gpu", fitted, 1.5, 3, 6}}};
    const std::string text = model_text(model);
    CHECK(model_text(parse_model(text, "m")) == text);
    for (std::size_t length = 0; length + 2 < text.size(); length += 7) {
        CHECK_THROWS_AS(parse_model(text.substr(0, length), "m"), support::InputError);
    }
    CHECK_THROWS_WITH(parse_model(support::replace_all(text, "\"1.5\"", "\"1.6\""), "m"),
                      has("checksum") && has("damaged"));
    CHECK_THROWS_WITH(parse_model(support::replace_all(text, "\"version\": 1", "\"version\": 2"), "m"),
                      has("has version 2"));
    CHECK_THROWS_WITH(parse_model("{}", "m"), has("m: this is no model"));
}

} // namespace
} // namespace lamarck::testing
