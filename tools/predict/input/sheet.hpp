#pragma once

#include "support/formats/table.hpp"
#include "tools/predict/input/columns.hpp"

#include <filesystem>

namespace lamarck::tools::predict {

/// A table of measurements whose columns have no roles yet.
struct Sheet {
    struct Column {
        std::string name;
        std::string key;         ///< The name in lower case, with an underscore between words.
        bool is_numeric = false; ///< Most of its values are numbers.
    };

    support::Table table;
    std::vector<Column> columns;
    std::vector<support::CsvRow> rows; ///< Each as wide as the header. A missing value is an empty cell.
    std::string platform;              ///< The platform of all rows, if the user has named it.

    std::optional<std::size_t> find(std::string_view name) const;
};

/// `runs/cpu.csv.gz` is `cpu`.
std::string stem_of(const std::filesystem::path& file);

/// `Time (ms)` is `time_ms`.
std::string words_key(std::string_view name);

/// Compares names by their words_key.
bool is_named_in(const std::vector<std::string>& names, std::string_view name);

/// What the kernel's column may be called, the likeliest first.
std::vector<std::string> kernel_column_names(const InputHints& hints);

/// Nothing if no row near the top names a kernel's column. Throws InputError.
std::optional<Sheet> read_sheet(std::string_view text, const std::string& source, const InputHints& hints);

} // namespace lamarck::tools::predict
