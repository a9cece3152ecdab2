#include "support/formats/json.hpp"
#include "support/input/line_stream.hpp"
#include "tests/fuzz/target.hpp"
#include "tools/diagnose/profile/metrics.hpp"
#include "tools/diagnose/readers/c_loops.hpp"
#include "tools/diagnose/readers/perf_data.hpp"
#include "tools/diagnose/rules/remedies.hpp"

namespace lamarck::fuzz {
namespace {

using namespace tools::diagnose;

const Target k_rules("rules", [](const std::string& input) {
    Diagnosis diagnosis;
    const problems::Assignment metrics({{"share", problems::Value(0.5)}, {"language", problems::Value("c")}});
    diagnosis.spots = {{{Region::Kind::program}, 1.0, metrics}, {{Region::Kind::inner_loop}, 0.5, metrics}};
    apply_rules(read_rules({{input, "rules"}}), {{}, {"gcc"}}, diagnosis);
    Diagnosis::from_json(diagnosis.json());
});

const Target k_c_loops("c_loops", [](const std::string& input) {
    for (const Region& region : read_c_regions(input, "a.c")) {
        require(region.place.first_line <= region.place.last_line, "a region ends after it begins");
    }
});

const Target k_remarks("remarks", [](const std::string& input) { read_remarks(input); });

const Target k_samples("samples", [](const std::string& input) {
    std::string data = "PERFILE2" + input;
    forget_mappings_at_exec(data);
    auto lines = support::LineStream::of_text(input, "script");
    const Profile profile = read_profile(lines, input.size() % 2 == 0);
    attribute(profile, std::vector<LineChain>(profile.frames.size()), {}, {"page_faults"});
});

const Target k_imported("imported", [](const std::string& input) {
    std::vector<HotSpot> spots{{{Region::Kind::routine, {"a.c", 1, 9}, "f"}}};
    problems::Assignment totals;
    add_imported_metrics(read_imported(input, "metrics"), {}, spots, totals);
});

} // namespace
} // namespace lamarck::fuzz
