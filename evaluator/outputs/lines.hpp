#pragma once

#include "evaluator/outputs/fields.hpp"
#include "evaluator/outputs/reference.hpp"

namespace lamarck::evaluator {

/// A line of output that is not blank.
struct OutputLine {
    std::string_view text;
    std::size_t number = 0;
    std::uint64_t shape = 0;

    /// Among the lines of its shape, from 1. It is 0 in a table of many rows, which share what is learnt about a
    /// column.
    std::size_t instance = 0;
    std::size_t instances = 0;
};

std::vector<OutputLine> lines_of_output(std::string_view text);

/// The key of a source in OutputReference::varying, from which those of its parts follow.
std::uint64_t source_key(const std::string& stage, const std::string& source);
std::uint64_t field_key(std::uint64_t source, const OutputLine& line, std::size_t position);
/// For how many lines of that shape there are.
std::uint64_t count_key(std::uint64_t source, const OutputLine& line);
/// For the order of its lines, and for lines of shapes that the reference lacks.
std::uint64_t order_key(std::uint64_t source);
std::uint64_t extra_lines_key(std::uint64_t source);

/// How far that field of the reference's line may differ, relatively. Nothing means in any way.
std::optional<double> variation_of(const OutputReference& reference, std::uint64_t source, const OutputLine& line,
                                   std::size_t position);

/// A regular expression for one field of such lines, or for all of them if `position` is past their end. Empty
/// if it would be too long to paste.
std::string regex_for(const OutputLine& line, std::size_t position);

} // namespace lamarck::evaluator
