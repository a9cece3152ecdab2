#include "tests/tools/fortran/runs.hpp"

#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <algorithm>
#include <cstdlib>

namespace lamarck::testing {

using namespace tools::fortran;

std::string run_fortran(const Files& files, const std::string& flags, bool needs_mpi)
{
    const Scratch scratch;
    std::string command = "cd " + support::shell_quote(scratch.path().string()) + " && mkdir run && (";
    command += (needs_mpi ? "mpif90 -w " : "gfortran -w ") + flags;
    for (const SourceText& file : files) {
        scratch.write(file.name, file.bytes);
        command += is_fortran(file.name) ? " " + file.name : "";
    }
    command += " && cd run && ";
    command +=
        needs_mpi
            ? "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun --oversubscribe --timeout 300 -n 2 "
            : "";
    command += "../a.out > output) 2> errors";
    const int status = std::system(command.c_str());
    INFO(scratch.read("errors"));
    REQUIRE(status == 0);
    std::string written;
    for (const auto& file : support::glob_files(support::glob_escape((scratch / "run").string()))) {
        written += "== " + file.filename().string() + "\n" + support::read_file(file, 1U << 28U);
    }
    return written;
}

std::vector<std::string> possible(const Sources& sources, std::optional<RewriteKind> kind)
{
    std::vector<std::string> names;
    for (const Rewrite& rewrite : sources.rewrites()) {
        if (!rewrite.refusal && rewrite.kind == kind.value_or(rewrite.kind)) {
            names.push_back(rewrite.name);
        }
    }
    return names;
}

std::string decision(const Files& files, RewriteKind kind)
{
    const Sources sources(files);
    const auto rewrite = std::ranges::find(sources.rewrites(), kind, &Rewrite::kind);
    REQUIRE(rewrite != sources.rewrites().end());
    return rewrite->refusal ? rewrite->refusal->text() : "accepted";
}

Files after(Files files, const Sources& sources, const std::vector<std::string>& names)
{
    for (const SourceText& changed : sources.rewritten(names)) {
        *std::ranges::find(files, changed.name, &SourceText::name) = changed;
    }
    return files;
}

} // namespace lamarck::testing
