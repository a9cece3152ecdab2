#include "tests/ga/landscapes.hpp"

#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>

namespace lamarck::testing {
using problems::Assignment;
namespace {

constexpr std::uint64_t k_landscape_stream = 1000;

std::string numbered(std::size_t count, const std::string& domain)
{
    std::vector<std::string> members;
    members.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        members.push_back("\"p" + std::to_string(index) + "\": " + domain);
    }
    return support::join(members, ", ");
}

double number(const Assignment& values, std::size_t index)
{
    return (values.begin() + static_cast<std::ptrdiff_t>(index))->second.real();
}

double square(double x)
{
    return x * x;
}

} // namespace

problems::Problem problem_of(const std::string& parameters)
{
    return problem_from(R"({"deterministic": true, "parameters": {)" + parameters + "}}");
}

Landscape switches(std::uint64_t seed)
{
    struct Effect {
        std::size_t slot, partner;
        double best, alone, together;
    };
    support::Random random(seed, k_landscape_stream);
    std::vector<Effect> effects;
    effects.reserve(10);
    for (std::size_t index = 0; index < 10; ++index) {
        effects.push_back({20 * index + random.below(20), (index + 1 + random.below(9)) % 10,
                           random.chance(0.5) ? 1.0 : 0.0, 0.02 + 0.08 * random.unit(), 0.05 + 0.15 * random.unit()});
    }
    return {problem_of(numbered(200, "[false, true]")), [effects](const Assignment& values) {
                const auto is_wrong = [&](const Effect& one) { return number(values, one.slot) != one.best; };
                double loss = 0;
                for (std::size_t index = 0; index < effects.size(); ++index) {
                    const bool first = is_wrong(effects[index]);
                    const bool second = is_wrong(effects[effects[index].partner]);
                    loss += first ? effects[index].alone : 0;
                    loss += (index % 2 == 0 ? first != second : first || second) ? effects[index].together : 0;
                }
                return std::exp(loss);
            }};
}

Landscape valley(std::uint64_t seed)
{
    constexpr std::size_t k_count = 8;
    support::Random random(seed, k_landscape_stream);
    std::vector<double> best;
    std::vector<double> weights;
    for (std::size_t index = 0; index < k_count; ++index) {
        best.push_back(static_cast<double>(random.below(12)));
        weights.push_back(0.008 * std::exp(random.normal()));
    }
    const auto best_kind = static_cast<double>(random.below(5));
    return {problem_of(numbered(k_count, R"({"range": [0, 11]})") + R"(, "kind": {"range": [0, 4], "ordered": false})"),
            [=](const Assignment& values) {
                const auto offset = [&](std::size_t index) { return number(values, index) - best[index]; };
                double cost = values.get("kind").real() == best_kind ? 1 : 1.2;
                for (std::size_t index = 0; index < k_count; ++index) {
                    cost += weights[index] * square(offset(index) + 0.6 * offset((index + 1) % k_count));
                }
                return cost;
            }};
}

Landscape tiles(std::uint64_t seed)
{
    support::Random random(seed, k_landscape_stream);
    const double best_x = 112 + 32 * static_cast<double>(2 + random.below(60));
    const double best_y = 16 * static_cast<double>(2 + random.below(30));
    const auto problem = problem_of(numbered(6, "[false, true]") + R"(, "scheme": ["none", "skew", "tile", "fuse"],
        "x": {"range": [112, 1000000000], "step": 32, "init": "pareto", "when": "scheme == 'tile'"},
        "y": {"range": [16, 1000000000], "step": 16, "init": "pareto", "when": "scheme == 'tile'"})");
    return {problem, [=](const Assignment& values) {
                // A tile much larger than the best is as good as none.
                const auto loss = [&](const char* name, double best) {
                    const problems::Value size = values.get(name);
                    return size.is_none() ? 0.4 : 0.4 * (1 - std::exp(-square(std::log(size.real() / best))));
                };
                double cost = 1 + loss("x", best_x) + loss("y", best_y);
                for (std::size_t index = 0; index < 6; ++index) {
                    cost *= number(values, index) == static_cast<double>((seed >> index) & 1U) ? 1 : 1.06;
                }
                return cost;
            }};
}

Landscape reals(std::uint64_t seed)
{
    support::Random random(seed, k_landscape_stream);
    const std::vector<double> best{random.unit(), random.unit(), random.unit(), random.unit()};
    const auto problem = problem_of(R"("a": {"interval": [0, 1]}, "b": {"interval": [-5, 5]},
        "c": {"interval": [1e-6, 1], "scale": "log"}, "d": {"interval": [1, 1000], "scale": "log"})");
    return {problem, [best](const Assignment& values) {
                const double a = number(values, 0) - best[0];
                const double b = number(values, 1) / 10 + 0.5 - best[1];
                const double c = std::log10(number(values, 2)) / 6 + 1 - best[2];
                const double d = std::log10(number(values, 3)) / 3 - best[3];
                return 1 + 20 * square(a + 0.5 * c) + 5 * square(b) + 10 * square(c - 0.5 * d) + 3 * std::abs(d);
            }};
}

SearchTrace run_search(const Landscape& landscape, const Conditions& conditions)
{
    ga::Tuner tuner(landscape.problem, conditions.settings);
    SearchTrace done;
    std::size_t spent = 0;
    for (std::size_t told = 0;; ++told) {
        while (done.asks.size() < told + conditions.jobs && spent < conditions.budget) {
            const auto ask = tuner.ask({conditions.budget - spent, conditions.may_repeat});
            if (!ask) {
                break;
            }
            ++spent;
            done.asks.push_back(*ask);
            done.costs.push_back(landscape.cost_of(ask->proposal.configuration));
        }
        if (told == done.asks.size()) {
            break;
        }
        ga::Result result{.inherited = done.asks[told].proposal.configuration};
        if (conditions.distort) {
            conditions.distort(done.costs[told], result);
        } else if (std::isfinite(done.costs[told])) {
            result.costs = {done.costs[told]};
        }
        tuner.tell(done.asks[told], result);
    }
    const auto winner = tuner.winner();
    for (std::size_t index = 0; index < done.asks.size(); ++index) {
        done.score = done.asks[index].trial == winner ? 100 / done.costs[index] : done.score;
    }
    return done;
}

double mean_score(const std::function<Landscape(std::uint64_t)>& make, Conditions conditions, std::uint64_t seeds)
{
    double sum = 0;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        conditions.settings.seed = seed;
        sum += run_search(make(seed), conditions).score;
    }
    return sum / static_cast<double>(seeds);
}

} // namespace lamarck::testing
