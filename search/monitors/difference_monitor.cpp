#include "search/monitors/difference_monitor.hpp"

#include "problems/file/protocol_reader.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

namespace lamarck::search {
using problems::OutputDifference;
using support::Json;

bool DifferenceMonitor::count(const StoredResult& stored)
{
    const problems::Outcome& outcome = stored.outcome;
    if (stored.job.purpose != results::Purpose::first || outcome.is_duplicate ||
        stored.job.configuration == m_problem.baseline || (!outcome.is_ok() && outcome.differences.empty())) {
        return false;
    }
    ++m_compared;
    m_different += outcome.differences.empty() ? 0 : 1;
    for (const OutputDifference& difference : outcome.differences) {
        const auto known = std::find_if(m_places.begin(), m_places.end(), [&](const auto& place) {
            return place.first.regex == difference.regex && place.first.file == difference.file;
        });
        if (known != m_places.end()) {
            std::optional<double>& relative = known->first.relative;
            relative = relative && difference.relative ? std::max(relative, difference.relative) : std::nullopt;
            ++known->second;
        } else if (m_places.size() < m_options.most_places) {
            m_places.emplace_back(difference, 1);
        }
    }
    return !m_is_resumed && m_compared >= m_options.fewest_compared && !outcome.differences.empty() &&
           static_cast<double>(m_different) >= m_options.nearly_all * static_cast<double>(m_compared);
}

void DifferenceMonitor::report() const
{
    if (m_places.empty()) {
        return;
    }
    std::string text = fmt::format("The output of {} of {} differs from the baseline's:", m_different,
                                   support::count_of(m_compared, "candidate"));
    for (const auto& [difference, trials] : m_places) {
        text += fmt::format("\n  {} ({})", difference.description, support::count_of(trials, "trial"));
    }
    m_listener.on_note(text + "\n" + remedy());
}

std::string DifferenceMonitor::remedy() const
{
    double relative = 0;
    std::set<std::string> regexes;
    std::set<std::string> files;
    for (const auto& [difference, trials] : m_places) {
        if (difference.relative && *difference.relative < m_options.most_tolerated) {
            relative =
                std::max(relative, std::pow(10.0, std::ceil(std::log10(std::max(*difference.relative, 1e-15))) + 1));
        } else if (!difference.regex.empty()) {
            regexes.insert(difference.regex);
        } else if (!difference.file.empty()) {
            files.insert(difference.file);
        }
    }
    const Json* given = m_problem.definition.document.find("output");
    // An object's tolerances default to 0, so the line must spell out those that have held so far.
    Json rule = given == nullptr || given->is_null()
                    ? Json::object({{"relative", problems::k_default_relative_tolerance},
                                    {"absolute", problems::k_default_absolute_tolerance}})
                : given->as<Json::Object>() != nullptr ? *given
                                                       : Json::object();
    std::string options;
    if (relative > 0) {
        rule.set("relative", std::stod(fmt::format("{:.0e}", relative)));
        options += fmt::format(" --tolerance {:.0e}", relative);
        if (const auto absolute = support::JsonField(rule).find("absolute"); absolute && absolute->number() > 0) {
            options += " --absolute-tolerance " + absolute->json().dump();
        }
    }
    const auto add = [&](const char* key, const char* option, const std::set<std::string>& items) {
        const Json* before = rule.find(key);
        Json::Array list = before == nullptr || before->is_null() ? Json::Array()
                           : before->as<Json::Array>() != nullptr ? *before->as<Json::Array>()
                                                                  : Json::Array(1, *before);
        for (const std::string& item : items) {
            list.emplace_back(item);
            options += fmt::format(" {} {}", option, support::shell_quote(item));
        }
        if (!list.empty()) {
            rule.set(key, std::move(list));
        }
    };
    add("ignore", "--ignore", regexes);
    add("ignore_files", "--ignore-file", files);
    const bool is_flags = m_problem.family == "flags";
    if (options.empty()) {
        return is_flags ? "If that is no result, add --no-compare." : R"(If that is no result, set "output": false.)";
    }
    return is_flags
               ? "If none of that is a wrong result, add:\n " + options
               : "If none of that is a wrong result, put this into the problem file:\n  \"output\": " + rule.dump();
}

} // namespace lamarck::search
