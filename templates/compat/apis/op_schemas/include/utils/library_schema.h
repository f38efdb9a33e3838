#pragma once

#include <ATen/core/ivalue.h>
#include <c10/util/Exception.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace compat {

// The arguments do not fit this overload, though they may fit another.
class _PD_ArgumentError : public c10::Error {
 public:
  using Error::Error;
};

// The parameters of a schema such as "f(Tensor x, int[2] k=1, *, str s='a') -> Tensor".
class _PD_Schema {
 public:
  explicit _PD_Schema(const std::string& text) : text_(text) {
    bool keyword_only = false;
    for (const std::string& piece : Split(text, text.find('('))) {
      if (piece == "*") {
        keyword_only = true;
        continue;
      }
      const size_t equals = piece.find('=');
      const std::string head = Trimmed(piece.substr(0, equals));
      const size_t name = head.find_last_of(" \t\n") + 1;
      parameters_.push_back({Trimmed(head.substr(0, name)), head.substr(name),
                             equals == piece.npos ? "" : Trimmed(piece.substr(equals + 1)), keyword_only});
    }
  }

  const std::string& text() const { return text_; }

  // The name that a schema starts with, which may also be the whole text.
  static std::string NameIn(const std::string& text) { return Trimmed(text.substr(0, text.find('('))); }

  // One value for each parameter. `values` ends with those that `names` names.
  std::vector<torch::IValue> Bind(const std::vector<torch::IValue>& values,
                                  const std::vector<std::string>& names) const {
    const size_t unnamed = values.size() - names.size();
    if (unnamed > parameters_.size()) Refuse("got too many arguments");
    std::vector<std::optional<torch::IValue>> given(values.begin(), values.begin() + unnamed);
    given.resize(parameters_.size());
    for (size_t i = 0; i < names.size(); ++i) {
      size_t at = 0;
      while (at < given.size() && parameters_[at].name != names[i]) ++at;
      if (at == given.size()) Refuse("got the unknown keyword argument '" + names[i] + "'");
      if (given[at]) Refuse("got two values for the argument '" + names[i] + "'");
      given[at] = values[unnamed + i];
    }
    std::vector<torch::IValue> bound;
    for (size_t i = 0; i < given.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      if (!given[i] && parameter.fallback.empty()) Refuse("is missing value for argument '" + parameter.name + "'");
      torch::IValue value = given[i] ? *given[i] : Literal(parameter.fallback);
      // One number stands for all of a list whose length is fixed.
      const size_t bracket = parameter.type.find('[');
      const int length = bracket == std::string::npos ? 0 : std::atoi(parameter.type.c_str() + bracket + 1);
      bound.push_back(length > 0 && value.isScalar() ? std::vector<torch::IValue>(length, value) : std::move(value));
    }
    return bound;
  }

  // Python must name what follows the `*`, and C++ cannot.
  void CheckPositional(size_t count) const {
    if (count > 0 && count <= parameters_.size() && parameters_[count - 1].keyword_only)
      Refuse("takes the argument '" + parameters_[count - 1].name + "' only by keyword");
  }

 private:
  struct Parameter {
    std::string type, name, fallback;
    bool keyword_only;
  };

  [[noreturn]] void Refuse(const std::string& why) const {
    throw _PD_ArgumentError(_PD_HERE, NameIn(text_) + "() " + why + ". Declaration: " + text_);
  }

  static std::string Trimmed(const std::string& text) {
    const size_t first = text.find_first_not_of(" \t\n");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
  }

  // The items between the bracket at `open` and its partner.
  static std::vector<std::string> Split(const std::string& text, size_t open) {
    std::vector<std::string> items;
    size_t start = open + 1;
    char quote = 0;
    for (size_t i = start, depth = 1; depth > 0; ++i) {
      TORCH_CHECK(i < text.size(), "A bracket is not closed in the schema ", text);
      const char c = text[i];
      if (quote != 0) {
        i += c == '\\';
        if (c == quote) quote = 0;
        continue;
      }
      if (c == '"' || c == '\'') quote = c;
      depth += (c == '(' || c == '[') - (c == ')' || c == ']');
      if (depth > 1 || (depth == 1 && c != ',')) continue;
      if (auto item = Trimmed(text.substr(start, i - start)); !item.empty()) items.push_back(item);
      start = i + 1;
    }
    return items;
  }

  static torch::IValue Literal(const std::string& text) {
    static const std::map<std::string, torch::IValue> named = {
        {"None", {}}, {"True", true}, {"False", false}, {"true", true}, {"false", false}, {"Mean", 1},
        {"long", c10::kLong}, {"float", c10::kFloat}, {"contiguous_format", 0}, {"strided", 0}};
    if (const auto found = named.find(text); found != named.end()) return found->second;
    if (text[0] == '[') {
      std::vector<torch::IValue> items;
      for (const std::string& item : Split(text, 0)) items.push_back(Literal(item));
      return items;
    }
    if (text[0] == '"' || text[0] == '\'') {
      std::string plain;
      for (size_t i = 1; i + 1 < text.size(); ++i) {
        const bool escaped = text[i] == '\\';
        const char c = text[i += escaped];
        plain += escaped && c == 'n' ? '\n' : escaped && c == 't' ? '\t' : c;
      }
      return plain;
    }
    TORCH_CHECK(text.find_first_not_of("+-.0123456789eE") == text.npos, "The default value ", text, " is not supported");
    if (text.find_first_of(".eE") != text.npos) return std::stod(text);
    return static_cast<int64_t>(std::stoll(text));
  }

  std::string text_;
  std::vector<Parameter> parameters_;
};

}  // namespace compat
