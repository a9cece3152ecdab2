#pragma once

#include "results/records.hpp"

/// Records to and from the text of their columns. Reading throws InputError for text that we did not write.
namespace lamarck::results {

/// Sorted by name, so that equal configurations have equal text.
std::string config_text(const problems::Assignment& values);
support::Json samples_json(const std::vector<problems::Metrics>& samples);
std::string samples_text(const std::vector<problems::Metrics>& samples);
std::string inputs_text(const std::vector<problems::Input>& inputs);
std::string keys_text(const std::vector<TrialKey>& keys);

/// An empty text gives an empty value.
support::Json json_from(std::string_view text);
problems::Assignment assignment_from(std::string_view text);
problems::Metrics metrics_from(std::string_view text);
std::vector<problems::Metrics> samples_from(std::string_view text);
std::vector<problems::Input> inputs_from(std::string_view text);
std::vector<TrialKey> keys_from(std::string_view text);
Plan plan_from(std::string_view text);

support::Digest digest_from(std::string_view text);
problems::Status status_from(std::string_view text);
ga::Origin origin_from(std::string_view text);
SearchKind kind_from(std::string_view text);
StopReason stop_reason_from(std::string_view text);
Purpose purpose_from(std::string_view text);

} // namespace lamarck::results
