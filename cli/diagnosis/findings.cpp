#include "cli/diagnosis/findings.hpp"

#include "cli/printing/output.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

namespace lamarck::cli {
using namespace tools::diagnose;
namespace {

constexpr std::size_t k_text_width = 110;
constexpr std::size_t k_most_spots_printed = 20;

/// Further lines are indented by the width of the label.
void print_wrapped(const std::string& label, const std::string& text)
{
    std::string line = label;
    for (const std::string& word : support::split_words(text)) {
        if (line.size() > label.size() && line.size() + word.size() > k_text_width) {
            print(line);
            line.assign(label.size(), ' ');
        }
        line += (line.size() > label.size() ? " " : "") + word;
    }
    print(line);
}

void print_detail(std::string_view label, const std::string& text)
{
    if (!text.empty()) {
        print_wrapped(fmt::format("{:10}{:10}", "", label), text);
    }
}

std::string spot_line(const HotSpot& spot)
{
    const std::string region = describe_region(spot);
    return fmt::format("{:>6}  {}{}", percent(spot.share), place_of(spot), region.empty() ? "" : ", " + region);
}

/// Says each explanation and remedy once, however many spots share it.
class FindingPrinter {
public:
    void print_spot(const HotSpot& spot)
    {
        print("\n" + spot_line(spot));
        print_detail("time at", describe_lines(spot));
        print_detail("compiler", support::join(spot.remarks, "; "));
    }

    void print_finding(const Finding& finding)
    {
        print(fmt::format("{:8}{} [{}]", "", finding.title, finding.outcome.rule));
        print_detail("why", is_new(finding.explanation) ? finding.explanation : "");
        print_detail("evidence", describe_metrics(finding.outcome.evidence));
        std::vector<std::string> earlier;
        for (const Remedy& remedy : finding.remedies) {
            const std::string kind = remedy_kind_names()[static_cast<std::size_t>(remedy.kind)];
            if (is_new(remedy.name + remedy.text)) {
                print_detail(remedy.refusal.empty() ? kind : "declined",
                             (remedy.name.empty() ? "" : remedy.name + ": ") + remedy.text);
                print_detail("  because", remedy.refusal);
            } else if (remedy.is_switch()) {
                earlier.push_back(remedy.name);
            }
        }
        print_detail("as above", support::join(earlier, ", "));
    }

private:
    bool is_new(const std::string& text) { return m_said.insert(text).second; }

    std::set<std::string> m_said;
};

void print_quiet_spots(const Diagnosis& diagnosis)
{
    constexpr double k_least_share_shown = 0.02;
    std::string heading = "\nHot spots at which no rule fires:\n";
    for (std::size_t index = 1; index < diagnosis.spots.size(); ++index) {
        if (diagnosis.spots[index].share >= k_least_share_shown &&
            std::none_of(diagnosis.findings.begin(), diagnosis.findings.end(),
                         [&](const Finding& one) { return one.spot == index; })) {
            print(std::exchange(heading, "") + spot_line(diagnosis.spots[index]));
        }
    }
}

void print_tallies(const Diagnosis& diagnosis)
{
    std::vector<std::vector<std::string>> rows{{"Rule", "Fired", "Did not", "Not applicable"}};
    rows.reserve(diagnosis.tallies.size() + 1);
    for (const RuleTally& tally : diagnosis.tallies) {
        rows.push_back({tally.rule, std::to_string(tally.fired), std::to_string(tally.not_fired),
                        fmt::format("{}{}{}", tally.not_applicable, tally.missing.empty() ? "" : ", for lack of ",
                                    support::join(tally.missing, ", "))});
    }
    print("");
    print_table(rows);
}

} // namespace

void print_diagnosis(const Diagnosis& diagnosis)
{
    print_wrapped(
        "", fmt::format("{} with {}: {}.", diagnosis.problem, diagnosis.configuration.str(), describe_run(diagnosis)));
    FindingPrinter printer;
    std::size_t shown = 0;
    std::size_t left_out = 0;
    std::optional<std::size_t> last;
    for (const Finding& finding : diagnosis.findings) {
        if (std::exchange(last, finding.spot) != finding.spot && ++shown <= k_most_spots_printed) {
            printer.print_spot(diagnosis.spots[finding.spot]);
        }
        if (shown <= k_most_spots_printed) {
            printer.print_finding(finding);
        } else {
            ++left_out;
        }
    }
    if (left_out > 0) {
        print(fmt::format("\nThe report and --json have {}.", support::count_of(left_out, "more finding")));
    }
    print_quiet_spots(diagnosis);
    print_tallies(diagnosis);
    for (const std::string& note : diagnosis.notes) {
        print_wrapped("Note: ", note);
    }
}

void print_switch_statuses(const Diagnosis& diagnosis, const RemedyResult& result)
{
    std::vector<std::vector<std::string>> rows;
    for (const Remedy* remedy : diagnosis.switches()) {
        rows.push_back({remedy->name, result.switch_statuses.at(remedy->name), remedy->text});
    }
    print_table(rows, "  ");
}

} // namespace lamarck::cli
