#pragma once

#include "tools/predict/model.hpp"

namespace lamarck::tools::predict {

/// JSON with a version and a checksum. It holds what was fitted, and not the training data.
std::string model_text(const Model& model);

/// Throws InputError if the text is damaged, no model, or of a later version.
Model parse_model(std::string_view text, const std::string& source);
Model load_model(const std::filesystem::path& file);

} // namespace lamarck::tools::predict
