#pragma once

#include "tools/fortran/syntax/facts.hpp"
#include "tools/fortran/syntax/rewrite.hpp"
#include "tools/fortran/syntax/source_text.hpp"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace lamarck::tools::fortran {

/// The Fortran files of one program, read and analysed.
class Sources {
public:
    /// Give it all the Fortran files of the program, those of fixed form too: a permutation must see every use of its
    /// arrays. A file that an `include` line names counts if it is among them, under any ending. Never throws for what
    /// a file holds; see `unreadable`.
    explicit Sources(std::vector<SourceText> files);
    Sources(Sources&& other) noexcept;
    Sources& operator=(Sources&& other) noexcept;
    ~Sources();

    /// The files that were not understood. They have no loops or routines, and no rewrite changes them.
    const std::vector<Refusal>& unreadable() const;

    /// By file and first line. An outer loop or a host comes before what it holds.
    const std::vector<Routine>& routines() const;
    const std::vector<Loop>& loops() const;

    /// A rewrite for every inefficiency that the text shows, possible or declined, hot or not.
    const std::vector<Rewrite>& rewrites() const;

    /// The files that the named rewrites change, with their new bytes. Any set of possible rewrites may be named, in
    /// any order. Throws InputError for a name that is unknown or declined.
    std::vector<SourceText> rewritten(const std::vector<std::string>& names) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace lamarck::tools::fortran
