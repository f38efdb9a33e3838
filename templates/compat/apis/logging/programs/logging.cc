#include <ATen/record_function.h>
#include <c10/util/Logging.h>

CASE(LogsDoNotThrow) {
  int calls = 0;
  LOG(INFO) << "quiet";
  LOG(WARNING) << "loud " << ++calls;
  LOG_IF(ERROR, false) << ++calls;
  VLOG(2) << "quiet";
  CHECK(++calls == 2) << ++calls;
  DCHECK(calls > 0);
  SHOW(calls);
  SHOW(Says("too big", [] { CAFFE_ENFORCE(1 > 2, "too ", "big"); }));
}

CASE(ContainersPrint) {
  std::ostringstream text;
  text << std::vector<int64_t>{1, 2} << "|" << std::set<int>{4, 3} << "|"
       << std::map<int, std::string>{{1, "a"}, {2, "b"}};
  SHOW(text.str());
  SHOW(c10::str(std::vector<int64_t>{5, 6}));
}
