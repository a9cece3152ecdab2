#pragma once

#include "problems/space/space.hpp"

#include <span>

namespace lamarck::problems {

/// For some parameters and derived options, the one value or the few that they may take. A configuration obeys an entry
/// if the option has one of its values or is inactive.
class FixedParameters {
public:
    struct Entry {
        std::string name;
        std::vector<Value> values; ///< Distinct, and at least one. The preferred one comes first.

        /// `tile=32`, or `tile=[32, 64]`.
        std::string str() const;

        /// The value, or a list of several.
        support::Json json() const;
        bool operator==(const Entry&) const = default;
    };

    FixedParameters() = default;
    FixedParameters(const Assignment& values);
    explicit FixedParameters(Entry entry) : m_entries{std::move(entry)} {}

    /// Reads what json() gives. Throws InputError.
    static FixedParameters from_json(const support::JsonField& object);

    /// Empty if the option is not fixed.
    std::span<const Value> values_of(std::string_view name) const;
    bool has(std::string_view name) const { return !values_of(name).empty(); }

    /// True for any value of an option that is not fixed.
    bool allows(std::string_view name, Value value) const;

    /// The entries that have one value.
    Assignment single_values() const;

    /// The first value of each entry.
    Assignment preferred_values() const;

    void set(Entry entry);
    void set_all(const FixedParameters& other);
    FixedParameters without(std::string_view name) const;

    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }
    bool empty() const { return m_entries.empty(); }
    std::size_t size() const { return m_entries.size(); }

    std::string str() const;
    support::Json json() const;
    bool operator==(const FixedParameters&) const = default;

private:
    std::vector<Entry> m_entries;
};

/// The slot of a parameter or a derived option.
std::optional<Slot> find_fixable(const Space& space, std::string_view name);

/// The configurations that obey `fixed_parameters`, and in which the options of `present` are also active. They have
/// the same genes as in `space`. A fixed parameter keeps only its values. A fixed derived option becomes a constraint,
/// and the parameters that it reads lose the values that cannot meet it. Throws InputError for a name or a value that
/// the space lacks.
Space narrowed(const Space& space, const FixedParameters& fixed_parameters, const FixedParameters& present = {});

/// Whether a narrowed space has this configuration of the whole one.
bool lies_in(const Space& space, const Configuration& configuration);

/// The derived options to which the fixed parameters leave one value.
Assignment derived_from(const Space& space, const FixedParameters& fixed_parameters);

} // namespace lamarck::problems
