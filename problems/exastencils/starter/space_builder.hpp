#pragma once

#include "problems/exastencils/starter/user_case.hpp"

#include <set>

namespace lamarck::problems {

/// The members of a JSON object or list, one a line, with comments between them.
class Section {
public:
    /// Stands above the next item, unless another comment replaces it first.
    void comment(std::string text) { m_comment = std::move(text); }
    void add(const std::string& item);
    void add(std::string_view key, const std::string& json);

    /// As a member of the problem, between the two `brackets`. Empty without items.
    std::string text(std::string_view key, std::string_view brackets = "{}") const;

private:
    std::string m_comment;
    std::vector<std::string> m_items;
};

/// Builds the search space for a user's case. Every parameter includes the user's value, which is its baseline.
class SpaceBuilder {
public:
    explicit SpaceBuilder(UserCase user) : m_user(std::move(user)) {}

    const UserCase& user() const { return m_user; }

    /// Gives the baseline another value than the user's files have. Call it before the key is searched.
    void change(const std::string& key, Value value) { m_user.change(key, value); }
    void note(std::string text) { m_notes.push_back(std::move(text)); }
    const std::vector<std::string>& notes() const { return m_notes; }

    /// False, with a note that names the `subject`, if the layer files give a key several values or a formula.
    bool are_free(const std::vector<std::string>& keys, std::string_view subject);

    /// A comment above the parameters that follow.
    void heading(std::string text) { m_parameters.comment(std::move(text)); }

    /// Each returns false, and adds nothing, if the key is not free or only one value is left.
    bool search(const std::string& key, std::vector<Value> values, const std::string& when = "");
    bool search_flag(const std::string& key, const std::string& when = "");
    bool search_interval(const std::string& key, double low, double high);

    /// For a parameter whose baseline is not simply the key's value.
    void add_parameter(const std::string& name, std::vector<Value> values, Value own, const std::string& when,
                       bool is_virtual);
    void derive(const std::string& name, const std::string& formula, std::string reason = "");
    void require(const std::string& constraint, std::string reason);

    void fix(const std::string& key, Value value, const std::string& reason);

    bool is_defined(const std::string& name) const { return m_defined.contains(name); }

    /// The key as a term of an expression: its name if the space defines it, and otherwise the user's value.
    std::string term(const std::string& key) const;

    /// The members of the problem file, with each changed key fixed unless the space sets it. Throws InputError if
    /// nothing is searched.
    std::vector<std::string> finish();

private:
    UserCase m_user;
    Section m_parameters;
    Section m_derived;
    Section m_fixed;
    Section m_constraints;
    Section m_baseline;
    std::set<std::string> m_defined;
    std::set<std::string> m_fixed_keys;
    std::vector<std::string> m_notes;
};

/// As JSON, with a space after each comma.
std::string json_list(const std::vector<Value>& values);
std::vector<Value> integers(std::initializer_list<int> numbers);

} // namespace lamarck::problems
