#include "report/sections/sections.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::report {
using analysis::Effects;
using analysis::Influence;
using analysis::ParameterEffect;
using html::Chart;
using html::counted;
using html::Html;
using html::Scale;
using html::shortened;
using html::tag;
namespace {

constexpr std::size_t k_fewest_scores_drawn = 8;
constexpr std::size_t k_most_scores_drawn = 20;
constexpr std::size_t k_most_effect_rows = 28;
constexpr std::size_t k_most_levels_drawn = 4;
constexpr std::size_t k_most_interactions_listed = 8;
constexpr std::size_t k_most_names_open = 24;
constexpr double k_relevance_label_width = 220;
constexpr double k_relevance_note_width = 136;

std::string assignment_label(const std::string& name, const std::string& value)
{
    return shortened(name, 28) + " = " +
           shortened(value, std::max<std::size_t>(11, 39 - std::min<std::size_t>(name.size(), 28)));
}

double in_percent(const Effects& effects, double change)
{
    return effects.is_relative ? 100 * change : change;
}

std::string change_figure(const Effects& effects, double change)
{
    return (change > 0 ? "+" : "") +
           html::number(support::round_to_digits(in_percent(effects, change), std::abs(change) < 0.1 ? 2 : 3));
}

std::string change_unit(const ProblemView& view)
{
    return view.findings.effects->is_relative ? " %" : view.objective.unit.empty() ? "" : " " + view.objective.unit;
}

std::string change_text(const ProblemView& view, const models::Interval& change)
{
    const Effects& effects = *view.findings.effects;
    return fmt::format("{}{} ({} to {})", change_figure(effects, change.estimate), change_unit(view),
                       change_figure(effects, change.low), change_figure(effects, change.high));
}

std::string size_text(const ProblemView& view, double size)
{
    return html::number(support::round_to_digits(in_percent(*view.findings.effects, size), 2)) + change_unit(view);
}

std::string influence_text(const ProblemView& view, const std::string& name)
{
    for (const ParameterEffect& effect : view.findings.effects->parameters) {
        if (effect.name == name) {
            return effect.influence == Influence::matters ? "matters, by " + size_text(view, effect.size)
                                                          : name_of(effect.influence);
        }
    }
    return "";
}

Html scores_figure(const ProblemView& view)
{
    std::vector<analysis::Score> scores = view.findings.relevance.scores;
    std::erase_if(scores, [](const analysis::Score& score) { return score.is_constant; });
    const std::size_t all = scores.size();
    const std::size_t supported =
        std::count_if(scores.begin(), scores.end(), std::mem_fn(&analysis::Score::is_supported));
    if (supported == 0 && all > 0) {
        return tag("p", {"No parameter is shown to matter by these trials."});
    }
    scores.resize(std::min(all, std::clamp(supported, k_fewest_scores_drawn, k_most_scores_drawn)));
    if (scores.empty()) {
        return {};
    }
    std::vector<std::string> labels;
    labels.reserve(scores.size());
    const problems::Assignment winner = view.winner();
    const auto is_winners = [&](const analysis::Score& score) { return winner.get(score.name) == score.value; };
    for (const analysis::Score& score : scores) {
        labels.push_back(assignment_label(score.name, short_value(score.value)) + (is_winners(score) ? "" : " *"));
    }
    const int most = analysis::k_heuristics * view.findings.relevance.classes;
    Chart chart("The relevance of each parameter's good value",
                {.height = 19.0 * static_cast<double>(scores.size()),
                 .left = k_relevance_label_width,
                 .right = k_relevance_note_width},
                {Scale::counting(0, most), fmt::format("relevance (points, {} to {})", analysis::k_heuristics, most)},
                {Scale::rows(labels), ""});
    chart.add_legend_entry(Chart::Shape::box, "blue", "an effect is shown");
    chart.add_legend_entry(Chart::Shape::box, "pale", "none is shown");
    for (std::size_t index = 0; index < scores.size(); ++index) {
        const analysis::Score& score = scores[index];
        const auto row = static_cast<double>(index);
        chart.box({0, row - 0.33}, {static_cast<double>(score.points), row + 0.33},
                  {score.is_supported ? "blue" : "pale"});
        chart.margin_note(row, influence_text(view, score.name));
        chart.row_tip(row, fmt::format("{} = {}\n{} points, class {}{}", score.name, shortened(score.value.str(), 200),
                                       score.points, view.findings.relevance.class_of(score),
                                       is_winners(score) ? "" : "\nThe winner has another value"));
    }
    return html::figure(
        chart.html(),
        "Each parameter's good value, with the points that three heuristics give it (after Haspel). On the right "
        "is how much worse its worst value is than its best." +
            std::string(std::all_of(scores.begin(), scores.end(), is_winners) ? ""
                                                                              : " * The winner has another value.") +
            (all > scores.size() ? fmt::format(" These are the first {} of {}.", scores.size(), all) : ""));
}

struct EffectRow {
    const ParameterEffect* parameter;
    const analysis::LevelEffect* level;
};

/// For a parameter with many levels, keeps the worst level and those with the most trials.
std::vector<EffectRow> effect_rows(const Effects& effects)
{
    std::vector<EffectRow> rows;
    for (const ParameterEffect& parameter : effects.parameters) {
        std::vector<EffectRow> own;
        for (std::size_t index = 0; parameter.influence <= Influence::entangled && index < parameter.levels.size();
             ++index) {
            if (index != parameter.best && parameter.levels[index].change) {
                own.push_back({&parameter, &parameter.levels[index]});
            }
        }
        const auto weight = [&](const EffectRow& row) {
            return std::pair(parameter.worst && row.level == &parameter.levels[*parameter.worst], row.level->trials);
        };
        while (own.size() > k_most_levels_drawn) {
            own.erase(std::min_element(own.begin(), own.end(), [&](auto a, auto b) { return weight(a) < weight(b); }));
        }
        if (rows.size() + own.size() > k_most_effect_rows) {
            break;
        }
        rows.insert(rows.end(), own.begin(), own.end());
    }
    return rows;
}

std::string effects_caption(const Effects& effects)
{
    const std::string units = effects.resampling == analysis::Resampling::searches ? "searches or populations"
                              : effects.resampling == analysis::Resampling::trials ? "groups of trials"
                                                                                   : name_of(effects.resampling);
    return fmt::format("What a value costs on average while all else stays as it is, with 95\u00A0% intervals.{} From "
                       "a regression on {} that explains {:.0f}\u00A0% of their variance, resampled over {} {}. An "
                       "effect is supported if its interval excludes zero and most resamples find it again; a "
                       "parameter can matter although none of its values is.",
                       effects.interactions.empty()
                           ? ""
                           : " Since parameters interact, the winner may have a value that is worse on average.",
                       counted(effects.modelled, "trial"), 100 * effects.explained, effects.units, units);
}

Html effects_figure(const ProblemView& view)
{
    const Effects& effects = *view.findings.effects;
    const std::vector<EffectRow> rows = effect_rows(effects);
    if (rows.empty()) {
        return {};
    }
    std::vector<std::string> labels;
    double low = 0;
    double high = 0;
    double largest = 0;
    for (const auto& [parameter, level] : rows) {
        labels.push_back(assignment_label(parameter->name, short_level(level->level)));
        low = std::min(low, in_percent(effects, level->change->interval.low));
        high = std::max(high, in_percent(effects, level->change->interval.high));
        largest = std::max(largest, std::abs(in_percent(effects, level->change->interval.estimate)));
    }
    // One very wide interval must not squeeze all others together.
    const double axis_limit = 4 * largest;
    const std::string title =
        "change of " + (effects.is_relative ? view.objective.name + " (%)" : view.objective.title());
    Chart chart("The estimated effect of each value, with its interval",
                {.height = 19.0 * static_cast<double>(rows.size()),
                 .left = k_relevance_label_width,
                 .right = k_relevance_note_width},
                {Scale::linear(std::max(low, -axis_limit), std::min(high, axis_limit)).padded(0.03), title},
                {Scale::rows(labels), ""});
    chart.add_legend_entry(Chart::Shape::dot, "blue", "supported");
    chart.add_legend_entry(Chart::Shape::dot, "grey", "not supported");
    chart.vertical_rule(0, {"ink thin"});
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const auto& [parameter, level] = rows[index];
        const analysis::Change& change = *level->change;
        const analysis::Level& against = parameter->levels[level->against].level;
        const auto row = static_cast<double>(index);
        const html::Mark mark{change.is_supported ? "blue" : "grey"};
        chart.line({{in_percent(effects, change.interval.low), row}, {in_percent(effects, change.interval.high), row}},
                   mark);
        chart.dot({in_percent(effects, change.interval.estimate), row}, mark, 3.5);
        chart.margin_note(row, "against " + shortened(short_level(against), 13));
        chart.row_tip(row, fmt::format("{} = {} instead of {}\n{}\n{}; found in {:.0f} % of the resamples",
                                       parameter->name, shortened(level->level.str(), 200),
                                       shortened(against.str(), 200), change_text(view, change.interval),
                                       counted(level->trials, "trial"), 100 * change.stability));
    }
    return html::figure(chart.html(),
                        effects_caption(effects) +
                            (std::max(high, -low) > axis_limit ? " Intervals that touch the edge go on." : ""));
}

Html interactions_table(const ProblemView& view)
{
    const auto move = [](const analysis::Interaction::Move& one) {
        return tag("code", {fmt::format("{}: {} → {}", one.name, shortened(short_level(one.from), 40),
                                        shortened(short_level(one.to), 40))});
    };
    std::vector<std::vector<Html>> rows;
    for (const analysis::Interaction& one : view.findings.effects->interactions) {
        if (rows.size() < k_most_interactions_listed) {
            rows.push_back({move(one.first), move(one.second), change_text(view, one.change.interval)});
        }
    }
    return rows.empty() ? Html() : html::table("table", {"Interaction of", "with", ">Beyond each alone"}, rows);
}

Html influence_group(const ProblemView& view, Influence influence, const std::string& heading,
                     const std::string& meaning)
{
    Html names;
    std::size_t count = 0;
    for (const ParameterEffect& effect : view.findings.effects->parameters) {
        if (effect.influence != influence) {
            continue;
        }
        names += ++count > 1 ? ", " : "";
        names += tag("code", {effect.name});
        if (influence == Influence::entangled && effect.rival) {
            names += " (or " + view.problem().space.parameters()[*effect.rival].name + ")";
        } else if (influence == Influence::undecided && effect.bound && std::isfinite(*effect.bound)) {
            names += " " +
                     support::replace_all("(≤ " + size_text(view, *effect.bound) + ")", " ", support::k_no_break_space);
        }
    }
    if (count > k_most_names_open) {
        return tag("li", {tag("b", {heading}), " ", meaning, html::folded(counted(count, "parameter"), names)});
    }
    return count == 0 ? Html() : tag("li", {tag("b", {heading}), " ", meaning, " ", names});
}

Html limits_of_data(const ProblemView& view)
{
    Html items = influence_group(view, Influence::entangled, "Entangled.",
                                 "These changed together with another parameter too often to say which matters:");
    items += influence_group(
        view, Influence::undecided, "Undecided.",
        "The trials show neither an effect nor that there is none; in brackets is how large it may be:");
    items += influence_group(view, Influence::constant, "Constant.", "Every working trial has the same value:");
    items += influence_group(view, Influence::untested, "Untested.", "Inactive or fixed in every working trial:");
    const Html inert =
        influence_group(view, Influence::inert, "Inert.",
                        "Any effect is below " + size_text(view, view.findings.effects->tolerance) + ":");
    Html all = inert.empty() ? inert : tag("ul", {inert});
    return all +=
           items.empty() ? items : tag("div.step", {tag("h3", {"What the data cannot support"}), tag("ul", {items})});
}

} // namespace

Html relevance_section(const ProblemView& view)
{
    if (!view.findings.effects) {
        return view.best_result.best
                   ? tag("p", {"There is no analysis yet: ", view.findings.relevance.shortage.value_or(""), "."})
                   : Html();
    }
    Html all = scores_figure(view);
    all += effects_figure(view);
    all += interactions_table(view);
    return all += limits_of_data(view);
}

} // namespace lamarck::report
