// Runs cases from standard input through a plugin's thunks; wire.py has the
// format. The cases run in a forked worker, so a crash costs one fork and not
// a new start of the framework.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tensors.h"

#if USE_PADDLE_API
#include "paddle/fluid/platform/init_phi.h"
#endif

namespace opferry {
namespace {

enum Status : int64_t { kReturned, kThrew, kCrashed, kReady };
constexpr int64_t kRestart = -1;
constexpr int kRestartCode = 75, kEndCode = 76;
constexpr unsigned kSecondsPerCase = 60;

int replies;  // standard output, kept away from whatever the code prints

void read_all(char* to, size_t size) {
  for (ssize_t got; size; to += got, size -= got) {
    if ((got = read(STDIN_FILENO, to, size)) <= 0) _exit(kEndCode);
  }
}

struct Request {
  Request() {
    int64_t size;
    read_all(reinterpret_cast<char*>(&size), sizeof size);
    bytes.resize(size);
    read_all(bytes.data(), size);
  }
  std::string_view take(size_t size) {
    position += size;
    return std::string_view(bytes).substr(position - size, size);
  }
  template <class T = int64_t>
  T number() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view blob() { return take(number()); }
  Sizes sizes() {
    Sizes values(number());
    for (int64_t& value : values) value = number();
    return values;
  }
  std::string bytes;
  size_t position = 0;
};

struct Reply {
  explicit Reply(Status status) { number(0).number(status); }
  Reply& number(int64_t value) {
    bytes.append(reinterpret_cast<char*>(&value), sizeof value);
    return *this;
  }
  Reply& blob(std::string_view value) {
    number(value.size()).bytes.append(value);
    return *this;
  }
  Reply& sizes(const Sizes& values) {
    number(values.size());
    for (int64_t value : values) number(value);
    return *this;
  }
  void send() {
    const int64_t size = bytes.size() - sizeof size;
    std::memcpy(bytes.data(), &size, sizeof size);
    for (ssize_t put, done = 0; done < ssize_t(bytes.size()); done += put) {
      put = write(replies, bytes.data() + done, bytes.size() - done);
      if (put <= 0) _exit(kEndCode);
    }
  }
  std::string bytes;
};

class Case {
 public:
  explicit Case(Request& request) {
    for (int64_t left = request.number(); left--;) {
      const std::string_view content = request.blob();
      const Storage storage(content.size());
      content.copy(storage.data(), content.size());
      inputs_.push_back({storage, storage.data(), content});
    }
    for (int64_t left = request.number(); left--;) {
      const Storage& storage = inputs_[request.number()].storage;
      const Type type = kTypes[request.number()];
      const Sizes sizes = request.sizes(), strides = request.sizes();
      tensors_.push_back(storage.view(type, sizes, strides, request.number()));
    }
    call_.arguments = value(request).items;
    mutated_ = request.sizes();
  }

  Reply run(Thunk thunk) {
    try {
      thunk(call_);
#if !USE_PADDLE_API
    } catch (const c10::Error& error) {  // what() would symbolize a backtrace
      return Reply(kThrew).blob(error.msg());
#endif
    } catch (const std::exception& error) {
      return Reply(kThrew).blob(error.what());
    }
    Reply reply(kReturned);
    reply.number(returned_argument()).number(1 + mutated_.size());
    describe(call_.result.tensor, reply);
    for (int64_t index : mutated_) describe(call_.arguments[index].tensor, reply);
    reply.number(inputs_.size());
    for (const Input& input : inputs_) {
      const auto now = input.now();
      reply.blob(now == input.content ? std::string_view() : now);
    }
    return reply;
  }

 private:
  struct Input {
    // libtorch moves a storage that it grows; then it is a new one.
    bool moved() const { return storage.data() != data; }
    std::string_view now() const {
      return moved() ? content : std::string_view(data, content.size());
    }
    Storage storage;
    const char* data;
    std::string_view content;
  };

  Value value(Request& request) {
    Value value;
    value.tag = static_cast<Tag>(request.number());
    if (value.tag == kFloat) {
      value.real = request.number<double>();
    } else if (value.tag == kText) {
      value.text = request.blob();
    } else {
      value.integer = request.number();
    }
    if (value.tag == kTensor) value.tensor = tensors_[value.integer];
    for (int64_t i = 0; value.tag == kList && i < value.integer; ++i) {
      value.items.push_back(this->value(request));
    }
    return value;
  }

  int64_t returned_argument() const {
    for (int64_t index : mutated_) {
      if (call_.arguments[index].address == call_.result.address) return index;
    }
    return -1;
  }

  void describe(const Native& tensor, Reply& reply) const {
    const View view = inspect(tensor);
    int64_t home = -1, offset = 0;
    for (size_t i = 0; view.data && i < inputs_.size(); ++i) {
      const Input& input = inputs_[i];
      if (!input.moved() && input.data <= view.data &&
          view.data < input.data + input.content.size()) {
        home = i;
        offset = view.data - input.data;
      }
    }
    std::string elements;
    if (view.data) gather(view, 0, view.data, elements);
    reply.number(view.dtype).sizes(view.sizes).sizes(view.strides);
    reply.number(home).number(offset).blob(elements);
  }

  std::vector<Input> inputs_;
  std::vector<Native> tensors_;
  Sizes mutated_;
  Call call_;
};

[[noreturn]] void work(const Thunk* thunks) {
  while (true) {
    Request request;
    const int64_t thunk = request.number();
    if (thunk == kRestart) _exit(kRestartCode);
    alarm(kSecondsPerCase);
    // The case is freed before the reply goes, as that is when a damaged heap
    // tends to show.
    Reply reply = Case(request).run(thunks[thunk]);
    alarm(0);
    reply.send();
  }
}

}  // namespace
}  // namespace opferry

int main(int, char** argv) {
  using namespace opferry;
  replies = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const rlimit no_core_files = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
#if USE_PADDLE_API
  static const paddle::InitPhi init;
#endif
  void* plugin = dlopen(argv[1], RTLD_NOW);
  if (!plugin) {
    Reply(kThrew).blob(dlerror()).send();
    _exit(1);
  }
  const auto* thunks = static_cast<const Thunk*>(dlsym(plugin, "opferry_thunks"));
  Reply(kReady).send();
  while (true) {
    const pid_t worker = fork();
    if (worker < 0) _exit(1);
    if (worker == 0) work(thunks);
    int status;
    waitpid(worker, &status, 0);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == kEndCode) _exit(0);
    if (code == kRestartCode) {
      Reply(kReady).send();
    } else {
      Reply(kCrashed).number(WIFSIGNALED(status) ? WTERMSIG(status) : 0).send();
    }
  }
}
