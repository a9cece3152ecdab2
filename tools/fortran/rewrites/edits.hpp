#pragma once

#include "tools/fortran/syntax/program.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace lamarck::tools::fortran {

/// Puts new text in the place of a span. Parts of the new text may be copies of other spans, and these get the edits
/// that lie within them. That is how rewrites compose: one moves a subscript list while another reorders it.
struct Edit {
    struct Piece {
        std::string text;
        /// Follows the text.
        Span copy;
    };

    std::size_t file = 0;
    Span span;
    std::vector<Piece> pieces;

    /// A line feed in `text` becomes the file's own line end.
    Edit& operator<<(std::string_view text);
    Edit& operator<<(Span copy);
};

/// An edit that so far only removes `span`, which is in or near the statement.
/// Throws IllegalRewrite for a statement in an include file.
Edit replacing(const Program& program, Index statement, Span span);

/// An edit that starts a new line after a statement and the comment beside it.
Edit line_after(const Program& program, Index statement, std::string_view indent);

/// Adds the comments within `gap`, each followed by `line`. The gap holds no strings.
void keep_comments(const Program& program, Edit& edit, Span gap, std::string_view line);

/// What follows a statement on its line, if that is at most a comment.
std::optional<Span> trailing_comment(const Program& program, Index statement);

/// The white space at the start of the statement's first line.
std::string indent_of(const Program& program, Index statement);

/// `text` in capitals if the statement starts with two.
std::string in_style_of(const Program& program, Index statement, std::string text);

/// The file with its edits made. Lines that grow past 132 columns are continued.
std::string edited(std::string_view bytes, std::vector<const Edit*> edits);

} // namespace lamarck::tools::fortran
