#pragma once

#include "cli/parsing/parser.hpp"

namespace lamarck::search {
struct SearchRequest;
}

/// Each adds one subcommand, and has a source file of that name.
namespace lamarck::cli {

void add_demo(const Command& root);
void add_reference(const Command& root); ///< `manual` and `completion`.
void add_init(const Command& root);
void add_init_exastencils(const Command& init);
void add_check(const Command& root);
void add_tune(const Command& root);
void add_flags(const Command& root);
void add_diagnose(const Command& root);
void add_rewrite(const Command& root);
void add_sweep(const Command& root);
void add_recommend(const Command& root);
void add_resume(const Command& root);
void add_submit(const Command& root);
void add_batch(const Command& root);
void add_status(const Command& root);
void add_stop(const Command& root);
void add_best(const Command& root);
void add_compare(const Command& root);
void add_analyze(const Command& root);
void add_anomalies(const Command& root);
void add_predict(const Command& root);
void add_roofline(const Command& root);
void add_report(const Command& root);
void add_serve(const Command& root);
void add_export(const Command& root);
void add_import(const Command& root);
void add_merge(const Command& root);
void add_ask_tell(const Command& root);
void add_knowledge(const Command& root);
void add_knowledge_dispatch(const Command& parent);

/// Does what `lamarck check` does with the problem, the work folder and the fixed parameters of a search.
int show_problem(const search::SearchRequest& request, bool as_json);

} // namespace lamarck::cli
