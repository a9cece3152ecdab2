#pragma once

#include "evaluator/context.hpp"
#include "evaluator/observation/footprint.hpp"

namespace lamarck::evaluator {

/// The files that one evaluation's builds have left outside its folder. A log there is harmless. What a stage goes on
/// to read is a product, which is right only while each configuration writes it anew and no other runs beside it.
class OutsideWrites {
public:
    /// The context must outlive it.
    explicit OutsideWrites(const EvaluatorContext& context) : m_context(context) {}

    /// For a stage before the last that has ended well. `recipe` stands for it and all stages before it.
    /// Throws InputError, with a line to paste, if it has used what another configuration built, or if products would
    /// meet because evaluations run side by side.
    void add_build(const problems::Stage& stage, const support::Digest& recipe, const Footprint& footprint);

    /// For a stage that came from the cache.
    void add_recipe(const support::Digest& recipe) { m_recipes.insert(recipe); }

    /// For an observed run of the measured stage. Throws like add_build.
    void add_run(const problems::Stage& stage, const support::Digest& recipe, Footprint footprint);

    /// Only an observed run can show whether one of the files is a product.
    bool needs_observed_run() const;

    /// Whether the stages with this recipe are known to have left no product.
    bool is_self_contained(const support::Digest& recipe) const;

    /// A text that stands for the content of what may be products.
    std::string products_text() const;

private:
    struct Left {
        const problems::Stage* stage;
        support::Digest recipe;
        std::string kind;
    };

    /// The programs that an incompletely traced stage is assumed to have read: those that it built earlier, if it has
    /// written nothing this time.
    std::set<std::string> programs_not_rebuilt(const problems::Stage& stage, const Footprint& footprint) const;
    void note_reads(const std::set<std::string>& paths);
    void refuse_parallel_products() const;
    std::optional<bool> is_read(const Left& file) const;

    const EvaluatorContext& m_context;
    std::map<std::string, Left> m_left;
    std::set<support::Digest> m_recipes;
    std::set<const problems::Stage*> m_constant_makers; ///< What their make has built fits all configurations.
};

} // namespace lamarck::evaluator
