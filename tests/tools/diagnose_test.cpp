#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/input/line_stream.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"
#include "tools/diagnose/profile/metrics.hpp"
#include "tools/diagnose/readers/c_loops.hpp"
#include "tools/diagnose/readers/perf_data.hpp"
#include "tools/diagnose/rules/remedies.hpp"

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::tools::diagnose;
using problems::Assignment;
using problems::Value;
using testing::has;
using Result = RuleOutcome::Result;

namespace {

std::vector<Rule> shipped_and(const std::string& more = "{}")
{
    const auto file = testing::source_folder() / "tools/diagnose/assets/rules.json";
    return read_rules({{support::read_text(file, k_max_rule_bytes), file}, {R"({"rules": )" + more + "}", "my.json"}});
}

RuleOutcome outcome_of(const std::vector<Rule>& rules, const std::string& name, const std::string& metrics)
{
    const support::Json values = support::parse_json(metrics, "metrics");
    const auto rule = std::find_if(rules.begin(), rules.end(), [&](const Rule& one) { return one.name == name; });
    REQUIRE(rule != rules.end());
    return evaluate_rule(*rule, Assignment::from_json(support::JsonField(values)));
}

Facts facts_of(const std::string& loop)
{
    return read_c_regions("void f() {" + loop + "}", "a.c").back().facts.value();
}

Profile profile_of(const std::string& script, bool sees_kernel = true)
{
    auto lines = support::LineStream::of_text(script, "script");
    return read_profile(lines, sees_kernel);
}

} // namespace

TEST_CASE("a rule fires, does not, or names the metric that it lacks", "[diagnose]")
{
    const std::vector<Rule> rules = shipped_and();
    const std::string loop = R"({"divisions": 1, "vectorized": false, "compute_share": 1)";
    CHECK(outcome_of(rules, "divisions", loop + R"(, "share": 0.5})").result == Result::fired);
    CHECK(outcome_of(rules, "divisions", loop + R"(, "share": 0.01})").result == Result::not_fired);
    CHECK(outcome_of(rules, "divisions", loop + "}").result == Result::not_applicable);
    CHECK(outcome_of(rules, "divisions", loop + "}").missing == std::vector<std::string>{"share"});

    // Where counters exist, they decide.
    const std::string counted = loop + R"(, "share": 0.5, "cycles": 100, "fpu_stall_cycles": )";
    CHECK(outcome_of(rules, "divisions", counted + "5}").result == Result::not_fired);
    CHECK(outcome_of(rules, "divisions", counted + "50}").evidence.get("fpu_stall_cycles") == Value(50));
    const std::string strided =
        R"({"stride1_share": 0, "regular_share": 1, "share": 1, "cycles": 9, "stalled_cycles_backend": )";
    CHECK(outcome_of(rules, "access_order", strided + "1}").result == Result::not_fired);
    CHECK(outcome_of(rules, "access_order", strided + "8}").result == Result::fired);
}

TEST_CASE("a rule file changes single thresholds, and its faults are named", "[diagnose]")
{
    const std::string metrics = R"({"share": 0.5, "thread_imbalance": 0.3})";
    CHECK(outcome_of(shipped_and(), "thread_imbalance", metrics).result == Result::fired);
    CHECK(outcome_of(shipped_and(R"({"thread_imbalance": {"thresholds": {"most_imbalance": 0.4}}})"),
                     "thread_imbalance", metrics)
              .result == Result::not_fired);
    CHECK(shipped_and(R"({"unrolling": null})").size() == 8);
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {R"({"unroling": null})", "did you mean 'unrolling'"},
        {R"({"a b": {"when": "1"}})", "cannot be a name"},
        {R"({"a": {"when": "share >"}})", "my.json:1: rules.a.when"},
        {R"({"a": {"when": "1", "scope": "loops"}})", "did you mean 'loop'"},
        {R"({"a": {"when": "x > t", "thresholds": {"t": "0,5"}}})", "rules.a.thresholds.t"},
        {R"({"a": {"when": "1", "remedies": {"rewrite": "fusion"}}})", "interchange"},
        {R"({"a": {"when": "1", "remedies": {"name": "b"}}})", "sets nothing"},
        {R"({"a": {"when": "1", "remedies": {"name": "b", "env": {"A": "x y"}}}})", "without spaces"},
        {R"({"a": {"when": "1", "remedies": {"name": "b", "flags": "-x", "values": [1, 1]}}})", "twice"},
    }));
    CHECK_THROWS_WITH(shipped_and(text), has(message));
}

TEST_CASE("the strides of C loops follow from their subscripts", "[diagnose]")
{
    const auto [loop, expected] = GENERATE(table<std::string, std::string>({
        {"for (int j = 0; j < n; ++j) a[i][j] = b[j + 1] * c[i];", "2 0 0"},
        {"for (int j = 0; j < n; ++j) a[j][i] = b[j * n + i];", "0 2 0"},
        {"for (j = n; j > 0; j--) { a[i * n + (size_t)j] = 0; }", "1 0 0"},
        {"for (j = 0; j < n; j += 1) y[j] += x[index[j]] + z[j % 7] + w[j * j];", "2 0 3"},
        {"for (j = 0; j < n; j += 2) a[j] = b[2 * j] + c[2 * j * n];", "2 1 0"},
        {"for (j = 0; j < n; j += n) a[j] = 0;", "0 1 0"},
        {"for (j = 0; j < n; ++j) { const int k = j * n + i; a[k] = a[k - 1]; }", "0 2 0"},
        {"while (j < n) { if (a[j]) b[(j + 1) * 8] = 0; else c[j] = 1; ++j; }", "2 1 0"},
        {"do { k = next[k]; } while (k);", "0 0 1"},
        {"for (double& x : values) x = 0;", "1 0 0"},
        {R"(for (j = 0; j < n; ++j) { /* a[j] { */ puts("b[j] }"); c = '{'; auto s = R"x(")x"; n = 1'000; })", "0 0 0"},
    }));
    const Facts facts = facts_of(loop);
    INFO(loop);
    CHECK(fmt::format("{} {} {}", facts.unit_stride, facts.regular_stride, facts.irregular_stride) == expected);
}

TEST_CASE("C loops have divisions, writes and blocking calls", "[diagnose]")
{
    CHECK(facts_of("for (i = 0; i < n / 3; ++i) { a[i] /= s; b[i] = a[i] / 2.0 + 1 / c[i]; t = u / v; }").divisions ==
          2);
    CHECK(facts_of(R"(for (;;) { fprintf(f, "%g %g", g(a, b), c); fputc(10, f); })").write_items == 5);
    const Facts streams = facts_of("for (;;) { std::cout << a << std::endl; out << b; c = d << 2; }");
    CHECK(streams.writes == 2);
    CHECK(streams.write_items == 3);
    CHECK(facts_of("MPI_Send(a); MPI_Isend(b); MPI_Recv(c);").blocking_calls == 2);
}

TEST_CASE("C regions nest, and text that does not is refused", "[diagnose]")
{
    const std::vector<Region> regions = read_c_regions(R"(namespace n { struct S { S() : a{1}, b(2) {} int a, b; };
        #define OPEN { /* two
                          lines */
        #if 0
        void g() {
        #else
        template <class T> __attribute__((hot)) void f(T x) {
        #endif
            for (;;)
                if (x) while (y)
                    z();
                else
                    w();
            done();
        } })",
                                                       "a.cpp");
    std::string all;
    for (const Region& region : regions) {
        all += fmt::format("{}:{}-{}/{} ", region.routine, region.place.first_line, region.place.last_line,
                           static_cast<int>(region.kind));
    }
    CHECK(all == "S:1-1/2 f:7-15/2 f:9-13/1 f:10-11/0 ");
    CHECK_THROWS_WITH(read_c_regions("void f() {\n(}", "a.c"), has("a.c:2"));
    CHECK_THROWS_AS(read_c_regions(std::string(100'000, '('), "a.c"), support::InputError);
    std::string deep;
    for (int level = 0; level < 10'000; ++level) {
        deep += "for (;;) ";
    }
    CHECK_THROWS_WITH(facts_of(deep + ";"), has("too deeply"));
}

TEST_CASE("remarks of GCC and Clang become a loop's metrics", "[diagnose]")
{
    Code code{{{"a.c", {"c", "gcc", true}}}};
    for (const Remark& remark : read_remarks(
             "a.c:1:21: optimized: loop vectorized using 16 byte vectors\n"
             "a.c:1:21: optimized: loop with 2 iterations completely unrolled (header execution count 24)\n"
             "a.c:2:21: missed: couldn't vectorize loop\n a.c:2:3: warning: not vectorized\n"
             "a.c:2:21: optimized: loop unrolled 7 times\n"
             "a.c:3:3: remark: vectorized loop (vectorization width: 2, interleaved count: 4) [-Rpass=loop-vectorize]\n"
             "a.c:4:3: remark: completely unrolled loop with 3 iterations [-Rpass=loop-unroll]\n")) {
        code.files.at(remark.file).remarks.emplace(remark.line, remark);
    }
    std::string all;
    for (std::size_t line = 1; line <= 5; ++line) {
        HotSpot spot{{Region::Kind::inner_loop, {"a.c", line, line}}};
        add_code_metrics(spot, code);
        all += fmt::format("{} {} {}, ", spot.metrics.get("vectorized").str(), spot.metrics.get("fully_unrolled").str(),
                           spot.metrics.get("unroll_factor").str());
    }
    CHECK(all == "true false 1, false false 8, true false 4, false true 1, false false 1, ");
}

TEST_CASE("samples count for the calling line, and a launcher's for nothing", "[diagnose]")
{
    const Profile profile = profile_of(
        "7/7 1.0: PERF_RECORD_MMAP2 7/7: [0x550000001000(0x1000) @ 0x1000 fe:00 1 2]: r-xp /w/my app\n"
        "5/5 1.0: 9000000000 clock: \n\t 10 poll (/usr/lib/libc.so.6)\n\n"
        "7/7 1.0: 1000000000 clock: \n\t 550000001010 f(int) (/w/my app)\n\n"
        "7/7 2.0: 1000000000 clock: \n\t ffffffff81000000 x ([kernel.kallsyms])\n"
        "\t 20 write (/usr/lib/libc.so.6)\n\t 30 mpi_send_ (/opt/lib/libmpi_mpifh.so)\n\t 1020 f(int) (/w/my app)\n\n"
        "7/7 2.0: 1 context_switches: \n\t 20 write (/usr/lib/libc.so.6)\n\t 1010 f(int) (/w/my app)\n\n"
        "7/7 2.0: PERF_RECORD_SWITCH OUT\n7/7 4.0: PERF_RECORD_SWITCH IN\n"
        "7/7 4.0: PERF_RECORD_SWITCH OUT preempt\n7/7 10.0: PERF_RECORD_SWITCH IN\n");
    std::vector<LineChain> chains;
    chains.reserve(profile.frames.size());
    for (const Frame& frame : profile.frames) {
        const std::size_t line = frame.offset == 0x1010 ? 3 : 8;
        LineChain& chain = chains.emplace_back();
        if (frame.module == "/w/my app") {
            chain.push_back({"a.c", line});
        }
    }
    const Attribution found = attribute(
        profile, chains, {{Region::Kind::routine, {"a.c", 1, 9}}, {Region::Kind::inner_loop, {"a.c", 2, 4}}}, {});
    REQUIRE(found.spots.size() == 2);
    CHECK(found.spots[0].share == 0.75);
    CHECK(found.spots[0].metrics.get("io_share").real() == Approx(2.0 / 3).epsilon(0.001));
    CHECK(describe_lines(found.spots[1]) == "line 8 (25 % in mpi_send_)");
    CHECK(found.spots[1].metrics.get("mpi_share") == Value(1));
    CHECK(found.spots[1].metrics.get("kernel_share") == Value(1));
    CHECK(found.totals.get("preempted_share") == Value(0.75));
}

TEST_CASE("where the kernel is not sampled, missed ticks are its time, and waiting is not", "[diagnose]")
{
    const std::string tick = ": 1000000000 clock:u: \n\t 10 f (/w/app)\n\n";
    const Profile profile = profile_of("7/7 1.0" + tick + "7/7 5.0" + tick +
                                           "7/7 5.5: PERF_RECORD_SWITCH OUT\n"
                                           "7/7 20.0: PERF_RECORD_SWITCH IN\n7/7 20.5" +
                                           tick,
                                       false);
    REQUIRE(profile.samples.size() == 3);
    CHECK(profile.samples[1].in_kernel == Approx(3));
    CHECK(profile.samples[2].in_kernel == 0);
}

TEST_CASE("a process forgets the libraries that it had before its last exec", "[diagnose]")
{
    const auto bytes = [](std::uint64_t number, std::size_t size) {
        return std::string(reinterpret_cast<const char*>(&number), size);
    };
    const auto record = [&](int type, int misc, std::size_t gap, const char* name, int time) {
        const std::string body =
            bytes(7, 8) + std::string(gap, '\0') + std::string(name, 8) + bytes(7, 8) + bytes(time, 8);
        return bytes(type, 4) + bytes(misc, 2) + bytes(body.size() + 8, 2) + body;
    };
    const std::string records =
        record(10, 0, 56, "/new.so", 9) + record(3, 1 << 13, 0, "program", 5) + record(10, 0, 56, "/old.so", 1);
    std::string data = "PERFILE2" + std::string(32, '\0') + bytes(56, 8) + bytes(records.size(), 8) + records;
    forget_mappings_at_exec(data);
    CHECK_THAT(data, has("/new.so") && !has("/old.so") && has("//anon"));
}

TEST_CASE("a permutation brings its follow-up interchanges, and a declined rewrite is no switch", "[diagnose]")
{
    using tools::fortran::RewriteKind;
    RemedyContext context{{{"swap", RewriteKind::interchange, "", {{"a.f90", 1, 9}}, {{"a.f90", 2, "a dependence"}}},
                           {"permute", RewriteKind::permutation, "", {{"a.f90", 1, 9}}},
                           {"cold", RewriteKind::interchange, "", {{"b.f90", 1, 9}}},
                           {"follower", RewriteKind::interchange, "", {{"b.f90", 11, 19}}, {}, {"other", "permute"}}}};
    Diagnosis diagnosis;
    diagnosis.spots = {{{Region::Kind::program}, 1.0},
                       {{Region::Kind::inner_loop, {"a.f90", 3, 5}},
                        0.5,
                        Assignment({{"stride1_share", Value(0)}, {"regular_share", Value(1)}})}};
    const std::vector<Switch> switches = apply_rules(shipped_and(), context, diagnosis);
    REQUIRE(switches.size() == 2);
    CHECK(switches[1].name == "follower");
    CHECK(switches[1].follows == std::vector<std::string>{"permute"});
    CHECK(diagnosis.findings.at(0).remedies.at(0).refusal == "a.f90:2: a dependence");
    CHECK(Diagnosis::from_json(diagnosis.json()).json().find("findings")->dump() ==
          diagnosis.json().find("findings")->dump());
}

TEST_CASE("imported metrics name their faults", "[diagnose]")
{
    CHECK(read_imported("Profile\n\nfunction,L1-misses,note\n__m_MOD_f,3,slow\n", "t.csv").at(0).metrics ==
          problems::Metrics{{"l1_misses", 3}});
    CHECK(plain_routine_name("__m_MOD_f") == "f");
    CHECK(plain_routine_name("ns::(anonymous namespace)::g<int>(char)") == "g");
    CHECK_THROWS_WITH(read_imported("file,line,a\nx.c,,1\n", "t.csv"), has("t.csv:2: give both"));
    CHECK_THROWS_WITH(read_imported("file,line,a\nx.c,0,1\n", "t.csv"), has("from 1"));
    CHECK_THROWS_WITH(read_imported("function,a\nf,1\ng,many\n", "t.csv"), has("t.csv:3: column 'a':"));
    CHECK_THROWS_WITH(read_imported("function,a\nf,1\ng,inf\n", "t.csv"), has("t.csv:3: column 'a':"));
    CHECK_THROWS_WITH(read_imported("function,a,A\nf,1,2\n", "t.csv"), has("two columns"));
}

TEST_CASE("a spot gets no imported metric that belongs to another place", "[diagnose]")
{
    std::vector<Region> regions;
    std::vector<HotSpot> spots;
    for (const char* file : {"a/util.c", "b/util.c"}) {
        spots.push_back({regions.emplace_back(read_c_regions("void f() {}", file).at(0))});
    }
    Assignment totals;
    const auto rows = read_imported("file,line,misses,watts\nsrc/b/util.c,1,3,\nutil.c,1,5,\n,,90,7\n", "t.csv");
    CHECK(add_imported_metrics(rows, regions, spots, totals) == 1);
    CHECK(spots[0].metrics.empty());
    CHECK(spots[1].metrics.get("misses") == Value(3.0));
    CHECK(totals.get("misses").is_none());
    CHECK(totals.get("total_misses") == Value(90.0));
    CHECK(totals.get("watts") == Value(7.0));
}

TEST_CASE("a loop that spends its time in page faults is not blamed on the compiler", "[diagnose]")
{
    const std::string rule = GENERATE("unrolling", "missed_vectorization");
    const std::string loop = R"({"share": 0.9, "compute_share": 1, "vectorized": false, "fully_unrolled": false,
        "lines": 1, "divisions": 0, "stride1_share": 1, "regular_share": 0, "unroll_factor": 1, "accesses": 1,
        "kernel_share": )";
    CHECK(outcome_of(shipped_and(), rule, loop + "0.1}").result == Result::fired);
    CHECK(outcome_of(shipped_and(), rule, loop + "0.8}").result == Result::not_fired);
}
