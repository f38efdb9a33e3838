#include <ATen/core/Dict.h>
#include <ATen/core/List.h>

CASE(DictKeepsItsOrder) {
  c10::Dict<std::string, std::vector<int64_t>> dict;
  SHOW(dict.empty());
  for (const char* key : {"z", "a", "m", "a"}) SHOW(dict.insert(key, std::vector<int64_t>{key[0]}).second);
  SHOW(dict.insert_or_assign("z", std::vector<int64_t>{1, 2}).second);
  SHOW(dict.erase("a"));
  SHOW(dict.erase("a"));
  for (const auto& entry : dict) {
    SHOW(entry.key());
    SHOW(entry.value());
  }
  SHOW(dict.at("z")[1]);
  SHOW(dict.at("missing"));
  SHOW(dict.contains("m"));
  SHOW(dict.find("a") == dict.end());
}

CASE(CopiesOfADictShareEntries) {
  const c10::Dict<int64_t, at::Tensor> dict;
  const auto shared = dict, separate = dict.copy();
  shared.insert(1, Seq({2}));
  dict.find(1)->setValue(Seq({3}));
  SHOW(shared.at(1));
  SHOW(separate.size());
  dict.clear();
  SHOW(shared.size());
}

CASE(ListReadsAndWrites) {
  c10::List<int64_t> list({4, 5});
  list.push_back(6);
  list.set(0, 3);
  list[1] = 9;
  int64_t total = 0;
  for (const int64_t item : list) total += item;
  SHOW(total);
  SHOW(list.vec());
  SHOW(list.get(2));
  SHOW(list.get(3));
  SHOW(list == list.copy());
}

