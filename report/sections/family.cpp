#include "knowledge/transfer/similarity.hpp"
#include "knowledge/transfer/sources.hpp"
#include "problems/file/proxies.hpp"
#include "report/sections/sections.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/core.h>

namespace lamarck::report {
using html::Chart;
using html::Html;
using html::Point;
using html::Scale;
using html::shortened;
using knowledge::FamilyMap;
namespace {

constexpr double k_neighbour_similarity = 0.8;
constexpr std::size_t k_neighbours_named = 3;
constexpr std::size_t k_most_problems_listed = 24;

/// The most similar other problems, the nearest first.
std::vector<std::size_t> nearest_to(const FamilyMap& map, std::size_t problem)
{
    std::vector<std::size_t> others(map.places.size());
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, problem);
    std::stable_sort(others.begin(), others.end(), [&](std::size_t a, std::size_t b) {
        return map.similarity[problem][a] > map.similarity[problem][b];
    });
    others.resize(std::min(others.size(), k_neighbours_named));
    return others;
}

std::string nearest_text(const FamilyMap& map, std::size_t problem, std::string_view separator)
{
    std::string text;
    for (const std::size_t other : nearest_to(map, problem)) {
        text += fmt::format("{}{} ({:.2f})", text.empty() ? "" : separator, map.places[other].label,
                            map.similarity[problem][other]);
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
    const double half_height = 0.6 * std::max({north->y - south->y, (east->x - west->x) / aspect, 0.05});
    const Point middle{std::midpoint(west->x, east->x), std::midpoint(south->y, north->y)};
    return {"A map of the family's problems",
            frame,
            {Scale::linear(middle.x - aspect * half_height, middle.x + aspect * half_height), "distance"},
            {Scale::linear(middle.y - half_height, middle.y + half_height), "distance"}};
}

Html map_figure(const FamilyMap& map, std::optional<std::size_t> focus)
{
    Chart chart = blank_map(map);
    const auto place = [&](std::size_t problem) { return Point{map.places[problem].x, map.places[problem].y}; };
    std::set<std::pair<std::size_t, std::size_t>> links;
    for (std::size_t problem = 0; problem < map.places.size(); ++problem) {
        chart.reserve(place(problem));
        for (const std::size_t other : nearest_to(map, problem)) {
            if (map.similarity[problem][other] >= k_neighbour_similarity &&
                links.insert(std::minmax(problem, other)).second) {
                chart.line({place(problem), place(other)}, {"sky thin"});
            }
        }
    }
    if (focus) {
        chart.label(place(*focus), shortened(map.places[*focus].label, 40));
        chart.add_legend_entry(Chart::Shape::dot, "best", "this problem");
    }
    for (std::size_t problem = 0; problem < map.places.size(); ++problem) {
        const std::string& label = map.places[problem].label;
        chart.dot(place(problem),
                  {problem == focus ? "best ringed" : "blue ringed",
                   label + "\nMost alike:\n  " + nearest_text(map, problem, "\n  ")},
                  5.5);
        if (problem != focus) {
            chart.label(place(problem), shortened(label, 40));
        }
    }
    if (!links.empty()) {
        chart.add_legend_entry(Chart::Shape::line, "sky thin",
                               fmt::format("similarity of {} or more", k_neighbour_similarity));
    }
    return html::figure(
        chart.html(), "Problems lie close together if the same changes gain and cost the same on them. Only distances "
                      "count: about 1 is unrelated. Similarity runs from 1 for alike to −1 for opposed.");
}

/// Loading a family reads all its trials, which a database with one problem can skip.
bool has_several_problems(const results::Reader& reader)
{
    std::set<std::pair<std::string, std::string>> distinct;
    for (const results::Revision& revision : reader.revisions()) {
        distinct.emplace(revision.name, revision.provenance.platform);
    }
    return distinct.size() > 1;
}

} // namespace

FamilyView family_view(const results::Reader& reader, const std::string& family)
{
    if (!has_several_problems(reader)) {
        return {};
    }
    FamilyView view{knowledge::related_problems(reader, family)};
    std::vector<std::string> empty = knowledge::problems_without_results(reader, family, view.related);
    std::erase_if(empty, [](const std::string& name) { return problems::problem_of_proxy(name).has_value(); });
    std::erase_if(view.related,
                  [](const auto& one) { return problems::problem_of_proxy(one.selection.revision.name).has_value(); });
    if (view.related.size() + empty.size() < 2) {
        return {};
    }
    view.shortages = knowledge::shortages_of(view.related);
    for (const std::string& name : empty) {
        view.shortages.push_back(name + " is left out: none of its trials has worked.");
    }
    return view;
}

Html family_section(const FamilyView& family, std::optional<results::RevisionKey> focus)
{
    const std::vector<knowledge::RelatedProblem>& related = family.related;
    if (related.size() < 2) {
        return {};
    }
    const FamilyMap map = knowledge::map_of(related);
    if (map.places.size() < 2) {
        return {};
    }
    const auto focused = std::find_if(related.begin(), related.end(),
                                      [&](const auto& one) { return one.selection.revision.key == focus; });
    std::optional<std::size_t> own;
    std::vector<std::size_t> order;
    for (std::size_t problem = 0; problem < map.places.size(); ++problem) {
        own = focused != related.end() && focused->label == map.places[problem].label ? std::optional(problem) : own;
        order.push_back(problem);
    }
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return map.places[a].label < map.places[b].label; });
    std::vector<std::vector<Html>> rows;
    for (const std::size_t problem : order) {
        if (!own || problem == own) {
            rows.push_back({map.places[problem].label, nearest_text(map, problem, ", ")});
        }
    }
    const Html similarities = html::table("table", {"Problem", "Most alike"}, rows);
    Html all = map_figure(map, own);
    return all +=
           rows.size() > k_most_problems_listed ? html::folded("The nearest of each", similarities) : similarities;
}

} // namespace lamarck::report
