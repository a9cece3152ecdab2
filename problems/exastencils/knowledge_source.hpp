#pragma once

#include "problems/exastencils/knowledge_file.hpp"

namespace lamarck::problems {

/// A `.knowledge` file as its author wrote it.
struct KnowledgeSource {
    /// Where the text has a key's value.
    struct ValueSpan {
        std::string name;
        std::size_t begin = 0;
        std::size_t end = 0;
        bool appends = false;
    };

    KnowledgeFile content;
    std::string text; ///< With its comments. Each import has become a comment, followed by what it imports.
    std::vector<ValueSpan> value_spans;

    /// These throw like those of KnowledgeFile.
    static KnowledgeSource read(const std::filesystem::path& file);
    static KnowledgeSource parse(std::string_view text, const std::filesystem::path& file);

    /// The text with these values: each in place of the last that its key had, or else at the end.
    std::string with(const Assignment& values) const;
};

} // namespace lamarck::problems
