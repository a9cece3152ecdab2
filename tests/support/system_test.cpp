#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/flag.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <array>
#include <thread>

using namespace lamarck::support;
using lamarck::testing::has;
using lamarck::testing::Scratch;
namespace fs = std::filesystem;

TEST_CASE("a seed gives the sequence that stored searches were made with")
{
    Random random(42);
    std::vector<std::size_t> drawn;
    drawn.reserve(5);
    for (int i = 0; i < 5; ++i) {
        drawn.push_back(random.below(1000));
    }
    CHECK(drawn == std::vector<std::size_t>{880, 437, 821, 15, 469});
    CHECK(random.below(1'000'000'000'000) == 422822136304U);
    CHECK(random.unit() == 0.081163481809198856);
    CHECK(random.normal() == Approx(0.02864607394280792).epsilon(1e-12));
    std::vector<int> items{1, 2, 3, 4, 5, 6};
    random.shuffle(items);
    CHECK(items == std::vector<int>{1, 3, 2, 6, 4, 5});
}

TEST_CASE("every bit of seed and stream matters")
{
    const auto first = [](std::uint64_t seed, std::uint64_t stream) { return Random(seed, stream).below(SIZE_MAX); };
    CHECK(first(1, 2) == first(1, 2));
    CHECK(first(1, 2) != first(2, 1));
    CHECK(first(1, 0) != first(1 + (1ULL << 40U), 0));
    CHECK(first(1, 0) != first(1, 1ULL << 40U));
}

TEST_CASE("weighted draws follow the positive weights only")
{
    const auto shares = [](const std::vector<double>& weights) {
        Random random(3);
        std::vector<double> counts(weights.size());
        for (int i = 0; i < 10000; ++i) {
            counts[random.weighted(weights)] += 1e-4;
        }
        return counts;
    };
    for (const double nothing : {0.0, -1.0, -100.0, std::nan("")}) {
        const std::vector<double> found = shares({nothing, 1, nothing, 3, nothing});
        CHECK(found[0] + found[2] + found[4] == 0);
        CHECK(found[3] == Approx(0.75).margin(0.02));
        CHECK(shares({nothing, nothing})[0] == Approx(0.5).margin(0.02));
    }
}

TEST_CASE("a file that cannot be read, or is too large, is named")
{
    const Scratch scratch;
    const fs::path file = scratch.write("data", std::string(2048, 'x'));
    CHECK(read_file(file, 2048).size() == 2048);
    CHECK_THROWS_WITH(read_file(file, 1024), has("data: is larger than the limit of 1 KiB"));
    CHECK_THROWS_WITH(read_file(scratch / "absent", 1024), has("absent: cannot be read: No such file"));
    CHECK_THROWS_AS(read_file(scratch.path(), 1U << 20U), InputError);
}

TEST_CASE("an atomic write changes only the content")
{
    const Scratch scratch;
    const std::string longest_name(255, 'n');
    const fs::path file = scratch.write(longest_name, "old");
    fs::permissions(file, fs::perms::owner_all);
    fs::create_symlink(longest_name, scratch / "link");

    write_atomically(scratch / "link", "new");
    CHECK(scratch.read(longest_name) == "new");
    CHECK(fs::is_symlink(scratch / "link"));
    CHECK(fs::status(file).permissions() == fs::perms::owner_all);
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 2);
    CHECK_THROWS_WITH(write_atomically(scratch / "absent/file", ""), has("cannot write") && has("absent/file"));
}

TEST_CASE("patterns find files, also below a folder with pattern characters in its name")
{
    const Scratch scratch;
    const fs::path source = scratch.write("run[1]*/a.c", "");
    const fs::path header = scratch.write("run[1]*/sub/b.h", "");
    const std::string folder = glob_escape((scratch / "run[1]*").string());
    CHECK(glob_files(folder + "/*.c") == std::vector{source});
    CHECK(glob_files(folder) == std::vector{source, header});
    CHECK(glob_files(folder + "/*.f").empty());
}

TEST_CASE("digests are those of XXH3, of files as of texts")
{
    CHECK(digest_of("").hex() == "99aa06d3014798d86001c324468d497f");
    const Scratch scratch;
    const std::string content(200'000, 'q');
    CHECK(digest_of_file(scratch.write("big", content)) == digest_of(content));
    CHECK_FALSE(digest_of_file(scratch / "absent"));
    CHECK(Digest::from_hex(digest_of(content).hex()) == digest_of(content));
    CHECK_FALSE(Digest::from_hex(std::string(32, 'g')));
}

TEST_CASE("a flag can be awaited beside a pipe")
{
    const Flag flag;
    const Pipe pipe = make_pipe();
    const std::array watched{pipe.reader.get(), flag.descriptor()};
    CHECK_FALSE(wait_readable(watched, 0));
    flag.raise();
    flag.raise();
    CHECK(wait_readable(watched, 0) == 1U);
    flag.lower();
    CHECK_FALSE(flag.is_raised());
    REQUIRE(write_all(pipe.writer.get(), "x"));
    CHECK(wait_readable(watched, 0) == 0U);
}

TEST_CASE("parallel work reaches each index once, and keeps to one thread on request", "[system]")
{
    using Threads = std::vector<std::thread::id>;
    std::vector<Threads> calls(1000);
    const auto work = [&](std::size_t index) { calls[index].push_back(std::this_thread::get_id()); };
    lamarck::support::parallel_for(calls.size(), work);
    CHECK(std::all_of(calls.begin(), calls.end(), [](const Threads& one) { return one.size() == 1; }));
    CHECK_THROWS_AS(lamarck::support::parallel_for(9, [](std::size_t) { throw std::range_error("x"); }),
                    std::range_error);

    calls.assign(calls.size(), {});
    const lamarck::support::SingleThreaded single_threaded;
    lamarck::support::parallel_for(calls.size(), work);
    CHECK(calls == std::vector(calls.size(), Threads{std::this_thread::get_id()}));
}
