#include "search/campaign/shares.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using search::ProblemUsage;
using search::share_of;

TEST_CASE("turns in order use a budget exactly, evenly, and the same after an interruption", "[campaign]")
{
    support::Random random(1);
    for (int round = 0; round < 2000; ++round) {
        std::vector<ProblemUsage> usages(1 + random.below(8));
        const results::CampaignLimits campaign_limits{usages.size() + random.below(500)};
        std::size_t total = 0;
        for (std::size_t position = 0; position < usages.size(); ++position) {
            const std::size_t share = share_of(campaign_limits, usages, position, 0).budget.value();
            REQUIRE(share - *campaign_limits.budget / usages.size() <= 1);
            usages[position].trials = random.below(share + 1);
            REQUIRE(share_of(campaign_limits, usages, position, 0).budget == share);
            usages[position] = {share, 0, false};
            total += share;
        }
        REQUIRE(total == campaign_limits.budget);
    }
}

TEST_CASE("what is unused is passed on, and what is overdrawn is not taken back", "[campaign]")
{
    const std::vector<ProblemUsage> underused{{10, 100, false}, {}, {}};
    CHECK(share_of({90, 900}, underused, 1, 0).budget == 40);
    CHECK(share_of({90, 900}, underused, 1, 0).seconds == 400);

    const std::vector<ProblemUsage> uneven{{50, 500}, {10, 100}, {}};
    CHECK(share_of({90, 900}, uneven, 0, 0).budget == 50);
    CHECK(share_of({90, 900}, uneven, 1, 0).budget == 20);
    CHECK(share_of({90, 900}, uneven, 2, 0).seconds == 200);
}

TEST_CASE("a deadline comes nearer while a campaign lies interrupted, and a time limit does not", "[campaign]")
{
    const std::vector<ProblemUsage> usages{{5, 100}, {}};
    CHECK(share_of({.until = 1000}, usages, 0, 100).seconds == 500);
    CHECK(share_of({.until = 1000}, usages, 0, 700).seconds == 200);
    CHECK(share_of({.until = 1000}, usages, 0, 5000).seconds == 100);
    CHECK(share_of({.until = 1000}, usages, 1, 5000).seconds == 0);
    CHECK(share_of({.seconds = 600, .until = 1000}, usages, 0, 100).seconds == 300);
    CHECK(share_of({.seconds = 600}, usages, 0, 5000).seconds == 300);
}
