// Runs each case in a child process, and reports what it shows. Each record is
// a line of JSON after "@@".
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <initializer_list>
#include <vector>

#include "text.h"

namespace compat::test::runner {

struct Case {
  const char* program;
  const char* name;
  void (*run)();
};

inline std::vector<Case>& Cases() {
  static std::vector<Case> cases;
  return cases;
}

inline void Record(std::initializer_list<std::string> fields) {
  std::string line = "\n@@[";
  for (const std::string& field : fields) {
    line += '"';
    for (const unsigned char letter : field) {
      char code[8] = {static_cast<char>(letter)};
      if (letter < ' ' || letter == '"' || letter == '\\') {
        std::snprintf(code, sizeof(code), "\\u%04x", letter);
      }
      line += code;
    }
    line += "\",";
  }
  line.back() = ']';
  std::puts(line.c_str());
  std::fflush(stdout);
}

inline void RunInChild(const Case& test) {
  const rlimit memory{6ul << 30, 6ul << 30}, cpu{20, 21}, core{0, 0};
  setrlimit(RLIMIT_DATA, &memory);
  setrlimit(RLIMIT_CPU, &cpu);
  setrlimit(RLIMIT_CORE, &core);
  alarm(120);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  try {
    test.run();
    Record({"done"});
  } catch (const std::exception& error) {
    Record({"escapes", error.what()});
  }
  _exit(0);
}

extern "C" void opferry_run_cases() {
  for (const Case& test : Cases()) {
    Record({"case", test.program, test.name});
    const pid_t child = fork();
    if (child == 0) RunInChild(test);
    int status = 0;
    waitpid(child, &status, 0);
    Record({"ends", std::to_string(status)});
  }
  _exit(0);
}

}  // namespace compat::test::runner

#define CASE(name)                                                        \
  static void Case##name();                                               \
  static const bool kHas##name = (::compat::test::runner::Cases().push_back( \
                                      {__FILE__, #name, Case##name}),     \
                                  true);                                  \
  static void Case##name()
#define EDGE_CASE CASE

#define OPFERRY_GUARDED(site, ...)                                        \
  do {                                                                    \
    try {                                                                 \
      __VA_ARGS__;                                                        \
    } catch (const std::exception& opferry_error) {                       \
      ::compat::test::runner::Record({"throws", #site, opferry_error.what()}); \
    }                                                                     \
  } while (false)
#define SHOW_AT(site, ...)                      \
  OPFERRY_GUARDED(site,                         \
                  ::compat::test::runner::Record( \
                      {"shows", #site, ::compat::test::Text((__VA_ARGS__))}))
#define TRY_AT(site, ...)                 \
  OPFERRY_GUARDED(site, { __VA_ARGS__; }; \
                  ::compat::test::runner::Record({"shows", #site, "ok"}))
