#include "results/columns.hpp"

#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>

namespace lamarck::results {
using problems::Metrics;
using support::Json;
using support::JsonField;
namespace {

using Names = std::vector<std::string>;

const Names k_kinds{"tune", "ask-tell", "import"};
const Names k_stop_reasons{"budget",      "time",    "exhausted",       "nothing_new",   "swept",     "closed",
                           "interrupted", "failing", "baseline_failed", "input_changed", "disk_full", "differing"};
const Names k_purposes{"first", "identification", "reduction", "repeat", "drift", "confirmation", "remeasurement"};

[[noreturn]] void refuse(std::string_view text)
{
    throw support::InputError("the database holds " + support::in_quotes(text) +
                              ", which this lamarck does not know; upgrade lamarck, or restore the file from a copy");
}

template <typename Enumeration>
Enumeration named(const Names& names, std::string_view text)
{
    const auto found = std::find(names.begin(), names.end(), text);
    if (found == names.end()) {
        refuse(text);
    }
    return static_cast<Enumeration>(found - names.begin());
}

std::int64_t whole(const JsonField& field)
{
    return field.integer(0, std::numeric_limits<std::int64_t>::max());
}

template <typename Read>
auto list_from(std::string_view text, const Read& read)
{
    const Json list = text.empty() ? Json::Array() : json_from(text);
    std::vector<decltype(read(JsonField(list)))> items;
    for (const JsonField& item : JsonField(list).items()) {
        items.push_back(read(item));
    }
    return items;
}

Json sweep_json(const ga::SweepPlan& sweep)
{
    Json::Array listed;
    std::transform(sweep.listed.begin(), sweep.listed.end(), std::back_inserter(listed), config_text);
    Json::Array tiers;
    std::transform(sweep.tiers.begin(), sweep.tiers.end(), std::back_inserter(tiers), Json::array_of<Names>);
    return Json::object(
        {{"listed", std::move(listed)}, {"sample", sweep.sample}, {"seed", sweep.seed}, {"tiers", std::move(tiers)}});
}

ga::SweepPlan sweep_from(const JsonField& field)
{
    ga::SweepPlan sweep;
    for (const JsonField& item : field.list_of("listed")) {
        sweep.listed.push_back(assignment_from(item.text()));
    }
    if (const auto sample = field.find("sample")) {
        sweep.sample = whole(*sample);
    }
    sweep.seed = whole(field.at("seed"));
    for (const JsonField& tier : field.list_of("tiers")) {
        Names& names = sweep.tiers.emplace_back();
        for (const JsonField& name : tier.items()) {
            names.push_back(name.text());
        }
    }
    return sweep;
}

} // namespace

const std::string& name_of(SearchKind kind)
{
    return k_kinds[static_cast<std::size_t>(kind)];
}

const std::string& name_of(StopReason stop_reason)
{
    return k_stop_reasons[static_cast<std::size_t>(stop_reason)];
}

const std::string& name_of(Purpose purpose)
{
    return k_purposes[static_cast<std::size_t>(purpose)];
}

Json Plan::json() const
{
    Json::Array seeds;
    std::transform(starts.begin(), starts.end(), std::back_inserter(seeds), [](const auto& one) { return one.json(); });
    return Json::object({{"strategy", ga::strategy_names()[static_cast<std::size_t>(settings.strategy)]},
                         {"seed", settings.seed},
                         {"populations", settings.populations},
                         {"population_size", settings.population_size},
                         {"generations", settings.generations},
                         {"topology", ga::topology_names()[static_cast<std::size_t>(settings.topology)]},
                         {"migration_interval", settings.migration_interval},
                         {"inherit", !starts_cold},
                         {"knowledge", Json::array_of(Names(knowledge.begin(), knowledge.end()))},
                         {"only_probes", only_probes},
                         {"skip_baseline", skips_baseline},
                         {"route", settings.sweep ? sweep_json(*settings.sweep) : Json()},
                         {"budget", budget},
                         {"time", seconds},
                         {"cost_budget", cost_budget},
                         {"proxy_trials", proxy_trials},
                         {"jobs", jobs},
                         {"slurm", Json::object({{"off", nodes.is_off},
                                                 {"runs_per_node", nodes.runs_per_node},
                                                 {"spare_node", nodes.spares_own_node},
                                                 {"raises_jobs", nodes.raises_jobs}})},
                         {"work_folder", work_folder.native()},
                         {"retry_failed", retries_failures},
                         {"cache_bytes", cache_bytes},
                         {"fix", fixed_parameters.json()},
                         {"start_from", std::move(seeds)}});
}

Plan plan_from(std::string_view text)
{
    const Json json = json_from(text);
    const JsonField root(json);
    Plan plan;
    plan.settings.strategy = named<ga::StrategyKind>(ga::strategy_names(), root.at("strategy").text());
    plan.settings.seed = whole(root.at("seed"));
    plan.settings.populations = whole(root.at("populations"));
    plan.settings.population_size = whole(root.at("population_size"));
    plan.settings.generations = whole(root.at("generations"));
    plan.settings.topology = named<ga::Topology>(ga::topology_names(), root.at("topology").text());
    plan.settings.migration_interval = whole(root.at("migration_interval"));
    const auto flag = [&](std::string_view key, bool usual) { return root.find(key) ? root.at(key).boolean() : usual; };
    plan.starts_cold = !flag("inherit", true);
    plan.only_probes = flag("only_probes", false);
    plan.skips_baseline = flag("skip_baseline", false);
    if (const auto files = root.find("knowledge")) {
        for (const JsonField& file : files->items()) {
            plan.knowledge.emplace_back(file.text());
        }
    }
    if (const auto sweep = root.find("route")) {
        plan.settings.sweep = sweep_from(*sweep);
    }
    if (const auto budget = root.find("budget")) {
        plan.budget = whole(*budget);
    }
    if (const auto seconds = root.find("time")) {
        plan.seconds = seconds->number();
    }
    if (const auto seconds = root.find("cost_budget")) {
        plan.cost_budget = seconds->number();
    }
    if (const auto trials = root.find("proxy_trials")) {
        plan.proxy_trials = whole(*trials);
    }
    plan.jobs = whole(root.at("jobs"));
    if (const auto slurm = root.find("slurm")) {
        plan.nodes = {slurm->at("off").boolean(), static_cast<std::size_t>(whole(slurm->at("runs_per_node"))),
                      slurm->at("spare_node").boolean(), slurm->at("raises_jobs").boolean()};
    }
    plan.work_folder = root.at("work_folder").text();
    plan.retries_failures = root.at("retry_failed").boolean();
    plan.cache_bytes = whole(root.at("cache_bytes"));
    if (const auto fixed_parameters = root.find("fix")) {
        plan.fixed_parameters = problems::FixedParameters::from_json(*fixed_parameters);
    }
    for (const JsonField& start : root.list_of("start_from")) {
        plan.starts.push_back(problems::Assignment::from_json(start));
    }
    return plan;
}

std::string config_text(const problems::Assignment& values)
{
    Json json = values.json();
    Json::Object& members = *json.as<Json::Object>();
    std::sort(members.begin(), members.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    return json.dump();
}

Json samples_json(const std::vector<Metrics>& samples)
{
    Json::Array list;
    std::transform(samples.begin(), samples.end(), std::back_inserter(list), problems::metrics_json);
    return list;
}

std::string samples_text(const std::vector<Metrics>& samples)
{
    return samples_json(samples).dump();
}

std::string inputs_text(const std::vector<problems::Input>& inputs)
{
    Json::Array list;
    for (const problems::Input& input : inputs) {
        list.push_back(Json::object({{"name", input.name}, {"digest", input.content.hex()}}));
    }
    return Json(std::move(list)).dump();
}

std::string keys_text(const std::vector<TrialKey>& keys)
{
    Json::Array list;
    std::transform(keys.begin(), keys.end(), std::back_inserter(list), number_of<TrialKey>);
    return Json(std::move(list)).dump();
}

Json json_from(std::string_view text)
{
    return text.empty() ? Json::object() : support::parse_json(text, "the database");
}

problems::Assignment assignment_from(std::string_view text)
{
    return problems::Assignment::from_json(JsonField(json_from(text)));
}

Metrics metrics_from(std::string_view text)
{
    return problems::metrics_from_json(JsonField(json_from(text)));
}

std::vector<Metrics> samples_from(std::string_view text)
{
    return list_from(text, problems::metrics_from_json);
}

std::vector<problems::Input> inputs_from(std::string_view text)
{
    return list_from(text, [](const JsonField& item) {
        return problems::Input{item.at("name").text(), digest_from(item.at("digest").text())};
    });
}

std::vector<TrialKey> keys_from(std::string_view text)
{
    return list_from(text, [](const JsonField& item) { return static_cast<TrialKey>(whole(item)); });
}

support::Digest digest_from(std::string_view text)
{
    const auto digest = support::Digest::from_hex(text);
    if (!digest) {
        refuse(text);
    }
    return *digest;
}

problems::Status status_from(std::string_view text)
{
    return named<problems::Status>(problems::status_names(), text);
}

ga::Origin origin_from(std::string_view text)
{
    return named<ga::Origin>(ga::origin_names(), text);
}

SearchKind kind_from(std::string_view text)
{
    return named<SearchKind>(k_kinds, text);
}

StopReason stop_reason_from(std::string_view text)
{
    return named<StopReason>(k_stop_reasons, text);
}

Purpose purpose_from(std::string_view text)
{
    return named<Purpose>(k_purposes, text);
}

} // namespace lamarck::results
