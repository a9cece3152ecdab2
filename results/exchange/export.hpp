#pragma once

#include "problems/fixing/value_file.hpp"
#include "results/selection.hpp"

namespace lamarck::results {

/// Takes the output piece by piece, so that no export has to fit in memory.
using Sink = std::function<void(std::string_view)>;

/// Every trial as `import` reads it: the parameters as they were asked for, `status`, and the median of each metric.
void export_csv(const Reader& reader, const Selection& selection, const Sink& sink);

/// Every trial in the Autotuning Association's T4 format. `time_unit` is for a problem that does not tell it. False if
/// there are times and neither gives their unit, which the file then does not name.
bool export_t4(const Reader& reader, const Selection& selection, const std::string& time_unit, const Sink& sink);

/// Tells the trials that the problem no longer allows. Empty if its space cannot have changed.
std::function<bool(const Trial&)> outside_test(const Selection& selection);

/// Everything: the definition, the searches with their machines, and the trials with lineage and raw samples.
/// `changes` say why the results are not current; nothing means that it is not known.
void export_json(const Reader& reader, const Selection& selection,
                 const std::optional<std::vector<std::string>>& changes, const Sink& sink);

/// Adds `current` and `changes`.
void add_changes_json(support::Json& json, const std::optional<std::vector<std::string>>& changes);

/// One configuration; see problems::format_tuned. A `.knowledge` file is by default a copy of the one that was tuned.
/// Throws InputError if the space no longer holds the trial, or the format cannot hold a value.
std::string export_trial(const Selection& selection, const Trial& trial, problems::ValueFileOptions spelling);

/// A trial without its raw samples. `config` is what the generator made of it, and `asked` appears where that differs.
support::Json trial_json(const Trial& trial, const problems::Problem& problem);

support::Json search_json(const Search& search);

/// `{"ok": 3, "timeout": 1}`.
support::Json tally_json(const Tally& tally);

} // namespace lamarck::results
