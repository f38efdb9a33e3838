#pragma once

#if BASE_HAS("c10/core/List.h", "vec()")
namespace c10 {
template <typename T>
class List {
 public:
  // @keep
  T get(size_t pos) const { return at(pos); }
  // @keep
  void set(size_t pos, T value) { at(pos) = std::move(value); }
  // @keep
  List copy() const { return *this; }
};
}  // namespace c10
#else
#include <c10/util/ArrayRef.h>

#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace c10 {

// A copy shares its elements with the original, as a list in Python does.
// @replace
template <typename T>
class List {
  using Items = std::vector<T>;

 public:
  using value_type = T;
  using size_type = size_t;
  using iterator = typename Items::iterator;
  using const_iterator = iterator;

  List() = default;
  // With no move constructor, a list that was moved from stays usable.
  List(const List&) = default;
  List& operator=(const List&) = default;
  List(std::initializer_list<T> items) : List(items.begin(), items.end()) {}
  explicit List(ArrayRef<T> items) : List(items.begin(), items.end()) {}
  template <typename Iterator>
  List(Iterator first, Iterator last) { items_->assign(first, last); }

  List copy() const { return List(begin(), end()); }
  Items vec() const { return *items_; }
  bool is(const List& other) const { return items_ == other.items_; }

  bool empty() const { return items_->empty(); }
  size_t size() const { return items_->size(); }
  iterator begin() const { return items_->begin(); }
  iterator end() const { return items_->end(); }
  typename Items::reference operator[](size_t pos) const { return items_->at(pos); }
  T get(size_t pos) const { return items_->at(pos); }
  T extract(size_t pos) const { return get(pos); }

  void set(size_t pos, T value) const { items_->at(pos) = std::move(value); }
  void push_back(T value) const { items_->push_back(std::move(value)); }
  template <typename... Args>
  void emplace_back(Args&&... args) const { items_->emplace_back(std::forward<Args>(args)...); }
  iterator insert(iterator pos, T value) const { return items_->insert(pos, std::move(value)); }
  void append(const List& other) const {
    for (T item : other.vec()) push_back(std::move(item));
  }
  iterator erase(iterator pos) const { return items_->erase(pos); }
  void pop_back() const { items_->pop_back(); }
  void clear() const { items_->clear(); }
  void reserve(size_t count) const { items_->reserve(count); }
  void resize(size_t count, const T& value = T()) const { items_->resize(count, value); }

  bool operator==(const List& other) const { return *items_ == *other.items_; }
  bool operator!=(const List& other) const { return !(*this == other); }

 private:
  std::shared_ptr<Items> items_ = std::make_shared<Items>();
};

}  // namespace c10
#endif
