#include "evaluator/cluster/messages.hpp"
#include "evaluator/cluster/node_health.hpp"
#include "evaluator/cluster/slots.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <array>
#include <atomic>
#include <thread>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::evaluator;
using namespace lamarck::testing;

namespace {

using Indices = std::vector<Slots::Index>;

/// The messages in a stream that arrives in pieces of random size.
std::vector<message::Message> delivered(std::string_view stream, support::Random& random)
{
    const support::Pipe pipe = support::make_pipe();
    std::vector<message::Message> messages;
    for (message::Decoder decoder; !stream.empty();) {
        const std::string_view piece = stream.substr(0, 1 + random.below(300));
        stream.remove_prefix(piece.size());
        support::write_all(pipe.writer.get(), piece);
        decoder.fill(pipe.reader.get());
        while (auto message = decoder.next()) {
            messages.push_back(std::move(*message));
        }
    }
    return messages;
}

} // namespace

TEST_CASE("an outcome is decoded whole from a stream with other output in it", "[cluster]")
{
    support::Random random(1);
    problems::Outcome outcome{.status = problems::Status::timeout, .samples = {{{"time", 0.1}, {"power", 1e-300}}, {}}};
    outcome.repairs.set("tile", problems::Value(2.0));
    outcome.repairs.set("smoother", problems::Value("Jacobi"));
    outcome.identity = support::digest_of("x");
    for (int round = 0; round < 50; ++round) {
        outcome.log += static_cast<char>(random.below(256));
        outcome.output = std::string(round, '\0') + "\nlamarck:\n";
        const std::string line = encode(message::Done::of(outcome));
        const std::string torn = line.substr(0, random.below(line.size() - 1));
        const auto messages = delivered(fmt::format("prolog\n\n{0}\nno line feed{1}{0}", torn, line), random);
        REQUIRE(messages.size() == 1);
        const problems::Outcome arrived = std::get<message::Done>(messages[0]).restored();
        CHECK(arrived.status == outcome.status);
        CHECK(arrived.samples == outcome.samples);
        CHECK(arrived.log == outcome.log);
        CHECK(arrived.output == outcome.output);
        CHECK(arrived.repairs == outcome.repairs);
        CHECK((arrived.identity == outcome.identity));
    }
}

TEST_CASE("an Evaluate message carries its run plan", "[cluster]")
{
    support::Random random(2);
    const RunPlan run_plan{
        1, 2, 3, 0.5, 0.1, 0.2, RunPlan::Cut{4, 5, 6}, std::make_shared<const std::string>(9000, 'r')};
    const message::Evaluate job{{{problems::Gene{3}, problems::Gene::inactive}}, "/work", true, run_plan};
    const auto arrived = std::get<message::Evaluate>(delivered(encode(job), random).at(0));
    CHECK((arrived.configuration == job.configuration));
    CHECK(arrived.run_plan.most_runs == 3);
    CHECK(arrived.run_plan.cost_to_beat == 0.5);
    CHECK(arrived.run_plan.cut.value().best_time == 6);
    CHECK(*arrived.run_plan.reference == *run_plan.reference);
}

TEST_CASE("Slurm's CPU counts are expanded", "[cluster]")
{
    CHECK(parse_cpu_counts("72(x2),36") == Indices{72, 72, 36});
    for (const char* nonsense : {"", "x", "2(x", "2(x0)", "0", "1(x99999999999)"}) {
        CHECK(parse_cpu_counts(nonsense).empty());
    }
}

TEST_CASE("evaluations go to the least busy available node", "[cluster]")
{
    Slots slots({{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}, 1);
    const Slots::Reservation first(slots, "", {});
    CHECK(first.slot() == 0);
    CHECK(Slots::Reservation(slots, "", {}).slot() == 1);
    CHECK(Slots::Reservation(slots, "a", {}).slot() == 0);
    CHECK(Slots::Reservation(slots, "b", {"b"}).slot() == 2);
    CHECK(slots.group_around(3, 2) == Indices{2, 3});
    CHECK(slots.group_around(4, 2) == Indices{3, 4});

    CHECK(slots.mark_lost(1, "no answer"));
    CHECK(!slots.mark_lost(1, "no answer"));
    CHECK(Slots::Reservation(slots, "b", {}).slot() == 2);
    CHECK(slots.group_around(0, 2) == Indices{0, 2});
    CHECK_THROWS_WITH(slots.group_around(0, 5), has("b: no answer"));
    for (const Slots::Index slot : {0, 2, 3, 4}) {
        slots.mark_lost(slot, "down");
    }
    CHECK_THROWS_AS(Slots::Reservation(slots, "", {}), support::Failure);
}

TEST_CASE("locks on overlapping nodes neither overlap nor deadlock", "[cluster]")
{
    constexpr int k_alone = 100;
    Slots slots({{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}, 1);
    std::array<std::atomic<int>, 5> inside{};
    std::atomic<int> meetings = 0;
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        threads.emplace_back([&, seed] {
            support::Random random(seed);
            for (int round = 0; round < 200; ++round) {
                const int weight = random.below(2) == 0 ? k_alone : 1;
                const Indices group = slots.group_around(random.below(5), 1 + random.below(3));
                const Slots::Lock lock(slots, group, weight == k_alone);
                for (const Slots::Index slot : group) {
                    const int now = inside[slot] += weight;
                    meetings += now > k_alone ? 1 : 0;
                }
                std::this_thread::sleep_for(std::chrono::microseconds(50));
                for (const Slots::Index slot : group) {
                    inside[slot] -= weight;
                }
            }
        });
    }
    threads.clear();
    CHECK(meetings == 0);
}

TEST_CASE("failures on healthy nodes are seldom retried, however many there are")
{
    const double failing = GENERATE(0.1, 0.3, 0.8);
    lamarck::support::Random random(1);
    NodeHealth health;
    std::size_t repeats = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const std::string node = std::to_string(trial % 4);
        if (random.chance(failing)) {
            repeats += health.count_failure(node) ? 1 : 0;
        } else {
            health.count_success(node);
        }
    }
    CHECK(repeats < 60);
}

TEST_CASE("a node is suspect from its second failure, and faulty once two of its failures succeed elsewhere")
{
    NodeHealth health;
    health.count_success("n");
    CHECK_FALSE(health.count_failure("n"));
    CHECK(health.count_failure("n"));
    CHECK_FALSE(health.count_success_elsewhere("n"));
    CHECK(health.count_failure("n"));
    CHECK(health.count_success_elsewhere("n"));
    health.count_success("n");
    CHECK_FALSE(health.count_success_elsewhere("n"));
}
