// The part of PCAT's interface that emitted tests use, for runners without a
// PCAT checkout. Results go to the working directory.
#pragma once

#include <fstream>
#include <string>
#include <utility>

namespace paddle_api_test {

struct ThreadSafeParam {
  void set(const std::string& to) { value = to; }  // before any test runs
  std::string get() const { return value; }
  std::string value;
};

class FileManerger {
 public:
  explicit FileManerger(std::string name) : name_(std::move(name)) {
    out_.exceptions(std::ios::failbit | std::ios::badbit);
  }

  void createFile() { out_.open(name_, std::ios::trunc); }
  void openAppend() { out_.open(name_, std::ios::app); }
  void saveFile() { out_.close(); }

  template <class T>
  FileManerger& operator<<(const T& item) {
    out_ << item;
    return *this;
  }

 private:
  std::string name_;
  std::ofstream out_;
};

}  // namespace paddle_api_test
