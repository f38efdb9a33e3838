#pragma once

#include <c10/macros/Macros.h>

#include <iterator>
#include <list>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace c10 {

// As in Python, a copy shares its entries with the original, and entries keep
// the order in which they came.
template <typename Key, typename Value>
class Dict {
 public:
  class Entry {
   public:
    Entry(Key key, Value value) : key_(std::move(key)), value_(std::move(value)) {}
    const Key& key() const { return key_; }
    const Value& value() const { return value_; }
    void setValue(Value value) const { value_ = std::move(value); }

   private:
    Key key_;
    mutable Value value_;
  };

  using key_type = Key;
  using mapped_type = Value;
  using size_type = size_t;
  using iterator = typename std::list<Entry>::const_iterator;

  Dict() = default;
  // With no move constructor, a dict that was moved from stays usable.
  Dict(const Dict&) = default;
  Dict& operator=(const Dict&) = default;

  Dict copy() const {
    Dict other;
    for (const Entry& entry : *this) other.insert(entry.key(), entry.value());
    return other;
  }
  bool is(const Dict& other) const { return data_ == other.data_; }

  bool empty() const { return data_->entries.empty(); }
  size_t size() const { return data_->entries.size(); }
  iterator begin() const { return data_->entries.begin(); }
  iterator end() const { return data_->entries.end(); }
  bool contains(const Key& key) const { return find(key) != end(); }

  iterator find(const Key& key) const {
    const auto found = data_->places.find(key);
    return found == data_->places.end() ? end() : found->second;
  }

  Value at(const Key& key) const {
    const iterator found = find(key);
    if (found == end()) throw std::out_of_range("Dict has no such key");
    return found->value();
  }

  template <typename K, typename V>
  std::pair<iterator, bool> insert(K&& key, V&& value) const {
    const Key own(std::forward<K>(key));
    const iterator found = find(own);
    if (found != end()) return {found, false};
    data_->entries.emplace_back(own, Value(std::forward<V>(value)));
    return {data_->places[own] = std::prev(end()), true};
  }

  template <typename K, typename V>
  std::pair<iterator, bool> insert_or_assign(K&& key, const V& value) const {
    const auto result = insert(std::forward<K>(key), value);
    if (!result.second) result.first->setValue(Value(value));
    return result;
  }

  void erase(iterator entry) const {
    data_->places.erase(entry->key());
    data_->entries.erase(entry);
  }

  size_t erase(const Key& key) const {
    const iterator found = find(key);
    if (found == end()) return 0;
    erase(found);
    return 1;
  }

  void clear() const { *data_ = Data(); }
  void reserve(size_t count) const { data_->places.reserve(count); }

 private:
  struct Data {
    std::list<Entry> entries;
    std::unordered_map<Key, iterator> places;
  };
  std::shared_ptr<Data> data_ = std::make_shared<Data>();
};

}  // namespace c10
