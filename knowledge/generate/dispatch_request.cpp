#include "knowledge/generate/dispatch_request.hpp"

#include "knowledge/aspects/sources.hpp"
#include "knowledge/generate/dispatch_header.hpp"
#include "problems/file/variants.hpp"
#include "problems/fixing/value_file.hpp"
#include "results/output_guard/guard.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::knowledge {
using problems::FixedFormat;

DispatchTable export_dispatch_table(const DispatchRequest& request)
{
    const auto format = problems::fixed_format_of(request.output);
    if (!request.output.empty() && format != FixedFormat::json && format != FixedFormat::header) {
        throw support::InputError(
            fmt::format("--output {}: its ending chooses the format; give .json or .h", request.output.string()));
    }
    if (request.prefix && format != FixedFormat::header) {
        throw support::InputError("--prefix is for the names in a C header; write a .h file, or leave it out");
    }
    results::guard_output({"--output", request.output}, {{request.database}, {request.problem}});
    std::vector<problems::Definition> listed;
    KnowledgeSources sources{request.database, request.family};
    std::string platform;
    if (!request.problem.empty()) {
        listed = problems::load_variants(request.problem);
        const evaluator::ResolvedProblem first = evaluator::resolve(listed.front());
        sources.family = sources.family.empty() ? first.problem.family : sources.family;
        platform = first.provenance.platform;
        if (problems::variant_of(listed.front()).empty()) {
            listed.clear();
        }
    }
    const AspectInputs loaded = load_aspect_inputs(sources);
    if (loaded.related.empty()) {
        throw support::Failure(
            fmt::format("{}: holds no working trial of the family {}. Tune some of its variants first.",
                        request.database.string(), support::in_quotes(loaded.family)));
    }
    if (!request.platform.empty() || platform.empty()) {
        platform = request.platform.empty() ? loaded.related.front().selection.revision.provenance.platform
                                            : loaded.platform_meant_by(request.platform);
    }
    DispatchTable table = dispatch_table(loaded.related, listed, platform);
    if (table.rows.empty()) {
        throw support::Failure("no variant gets settings.\n" + support::join(table.gaps, "\n"));
    }
    if (!request.output.empty()) {
        support::write_atomically(request.output,
                                  format == FixedFormat::json
                                      ? table.json().pretty() + "\n"
                                      : dispatch_header(table, request.prefix.value_or(table.family + "_")));
    }
    return table;
}

} // namespace lamarck::knowledge
