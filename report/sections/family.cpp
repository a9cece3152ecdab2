#include "knowledge/transfer/similarity.hpp"
#include "report/sections/sections.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/core.h>

namespace lamarck::report {
using html::Chart;
using html::Html;
using knowledge::FamilyMap;
namespace {

constexpr double k_neighbour_similarity = 0.8;
constexpr std::size_t k_neighbours_named = 3;
constexpr std::size_t k_most_members_listed = 24;

/// The others, the most alike first.
std::vector<std::size_t> nearest_to(const FamilyMap& map, std::size_t member)
{
    std::vector<std::size_t> others(map.places.size());
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, member);
    std::stable_sort(others.begin(), others.end(), [&](std::size_t a, std::size_t b) {
        return map.similarity[member][a] > map.similarity[member][b];
    });
    others.resize(std::min(others.size(), k_neighbours_named));
    return others;
}

std::string nearest_text(const FamilyMap& map, std::size_t member, std::string_view separator)
{
    std::string text;
    for (const std::size_t other : nearest_to(map, member)) {
        text += fmt::format("{}{} ({:.2f})", text.empty() ? "" : separator, map.places[other].label,
                            map.similarity[member][other]);
    }
    return text;
}

/// Both axes have one scale, so that distances can be compared.
Chart blank_map(const FamilyMap& map)
{
    constexpr double k_height = 340;
    constexpr double k_left = 64;
    const auto& places = map.places;
    const auto [west, east] =
        std::minmax_element(places.begin(), places.end(), [](auto& a, auto& b) { return a.x < b.x; });
    const auto [south, north] =
        std::minmax_element(places.begin(), places.end(), [](auto& a, auto& b) { return a.y < b.y; });
    const Chart::Frame frame{.height = k_height, .left = k_left};
    const double aspect = (frame.width - k_left - frame.right) / k_height;
    const double reach = 0.6 * std::max({north->y - south->y, (east->x - west->x) / aspect, 0.05});
    const html::Point middle{std::midpoint(west->x, east->x), std::midpoint(south->y, north->y)};
    return {"A map of the family's problems",
            frame,
            {html::Scale::linear(middle.x - aspect * reach, middle.x + aspect * reach), "distance"},
            {html::Scale::linear(middle.y - reach, middle.y + reach), "distance"}};
}

Html map_figure(const FamilyMap& map, std::optional<std::size_t> focus)
{
    Chart chart = blank_map(map);
    const auto place = [&](std::size_t member) { return html::Point{map.places[member].x, map.places[member].y}; };
    std::set<std::pair<std::size_t, std::size_t>> links;
    for (std::size_t member = 0; member < map.places.size(); ++member) {
        chart.reserve(place(member));
        for (const std::size_t other : nearest_to(map, member)) {
            if (map.similarity[member][other] >= k_neighbour_similarity &&
                links.insert(std::minmax(member, other)).second) {
                chart.line({place(member), place(other)}, {"sky thin"});
            }
        }
    }
    if (focus) {
        chart.label(place(*focus), html::shortened(map.places[*focus].label, 40));
        chart.explain(Chart::Shape::dot, "best", "this problem");
    }
    for (std::size_t member = 0; member < map.places.size(); ++member) {
        const std::string& label = map.places[member].label;
        chart.dot(place(member),
                  {member == focus ? "best ringed" : "blue ringed",
                   label + "\nMost alike:\n  " + nearest_text(map, member, "\n  ")},
                  5.5);
        if (member != focus) {
            chart.label(place(member), html::shortened(label, 40));
        }
    }
    if (!links.empty()) {
        chart.explain(Chart::Shape::line, "sky thin", fmt::format("likeness of {} or more", k_neighbour_similarity));
    }
    return html::figure(
        chart.html(), "Problems lie close together if the same changes gain and cost the same on them. Only distances "
                      "count: about 1 is unrelated. Likeness runs from 1 for alike to −1 for opposed.");
}

/// Reading a family costs as much as reading its trials, which a problem without relatives need not pay.
bool has_several_problems(const results::Reader& reader)
{
    std::set<std::pair<std::string, std::string>> distinct;
    for (const results::Revision& revision : reader.revisions()) {
        distinct.emplace(revision.name, revision.provenance.platform);
    }
    return distinct.size() > 1;
}

} // namespace

Html family_section(const results::Reader& reader, const std::string& family, std::optional<results::RevisionKey> focus)
{
    const auto members = has_several_problems(reader) ? knowledge::related_problems(reader, family)
                                                      : std::vector<knowledge::RelatedProblem>();
    if (members.size() < 2) {
        return {};
    }
    const FamilyMap map = knowledge::map_of(members);
    if (map.places.size() < 2) {
        return {};
    }
    const auto focused = std::find_if(members.begin(), members.end(),
                                      [&](const auto& one) { return one.selection.revision.key == focus; });
    std::optional<std::size_t> own;
    std::vector<std::size_t> order;
    for (std::size_t member = 0; member < map.places.size(); ++member) {
        own = focused != members.end() && focused->label == map.places[member].label ? std::optional(member) : own;
        order.push_back(member);
    }
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return map.places[a].label < map.places[b].label; });
    std::vector<std::vector<Html>> rows;
    for (const std::size_t member : order) {
        if (!own || member == own) {
            rows.push_back({map.places[member].label, nearest_text(map, member, ", ")});
        }
    }
    const Html likenesses = html::table("table", {"Problem", "Most alike"}, rows);
    Html all = map_figure(map, own);
    return all += rows.size() > k_most_members_listed ? html::folded("The nearest of each", likenesses) : likenesses;
}

} // namespace lamarck::report
