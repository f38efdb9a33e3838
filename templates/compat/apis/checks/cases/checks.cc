#include <c10/util/Exception.h>
#include <c10/util/StringUtil.h>

template <typename F>
std::string Caught(F action) {
  try {
    action();
  } catch (const c10::IndexError& error) {
    return "IndexError: " + error.msg();
  } catch (const c10::ValueError& error) {
    return "ValueError: " + error.msg();
  } catch (const c10::TypeError& error) {
    return "TypeError: " + error.msg();
  } catch (const c10::NotImplementedError& error) {
    return "NotImplementedError: " + error.msg();
  } catch (const c10::Error& error) {
    return std::string("Error: ") + error.what_without_backtrace();
  }
  return "nothing";
}

int Positive(int value) {
  if (value > 0) return value;
  AT_ERROR("not positive: ", value);
}

CASE(EachCheckThrowsItsKind) {
  SHOW(Caught([] { TORCH_CHECK(true, "unused"); }));
  SHOW(Caught([] { TORCH_CHECK(1 > 2, "got ", 1, " and ", 2.5); }));
  SHOW(Caught([] { TORCH_CHECK_INDEX(false, "index ", 9); }));
  SHOW(Caught([] { TORCH_CHECK_VALUE(false, "value"); }));
  SHOW(Caught([] { TORCH_CHECK_TYPE(false, at::kHalf); }));
  SHOW(Caught([] { TORCH_CHECK_NOT_IMPLEMENTED(false, "later"); }));
  SHOW(Caught([] { TORCH_CHECK_ARG(false, 2, "too small"); }));
  SHOW(Caught([] { C10_THROW_ERROR(ValueError, "thrown"); }));
  SHOW(Caught([] { Positive(-3); }));
  SHOW(Positive(3));
}

CASE(AssertsNameWhatFailed) {
  SHOW(Says("Expected 1 > 2 to be true", [] { TORCH_CHECK(1 > 2); }));
  SHOW(Says("1 > 2", [] { AT_ASSERT(1 > 2); }));
  SHOW(Says("bad 4", [] { AT_ASSERTM(false, "bad ", 4); }));
  SHOW(Says("bad", [] { TORCH_INTERNAL_ASSERT(false, "bad"); }));
  TRY(TORCH_INTERNAL_ASSERT_DEBUG_ONLY(true));
}

CASE(ComparisonsTakeMoreText) {
  SHOW(Says("because", [] { TORCH_CHECK_EQ(1, 2) << "because"; }));
  TRY(TORCH_CHECK_NE(1, 2));
  TRY(TORCH_CHECK_LT(2, 2));
  TRY(TORCH_CHECK_LE(2, 2));
  TRY(TORCH_CHECK_GT(1, 2));
  TRY(TORCH_CHECK_GE(3, 2));
}

CASE(ConditionRunsOnceAndMessageOnlyOnFailure) {
  int conditions = 0, messages = 0;
  TORCH_CHECK(++conditions == 1, ++messages)
  if (conditions == 1)
    AT_ASSERTM(++conditions == 2, ++messages);
  else
    AT_ERROR("unreachable");
  SHOW(conditions);
  SHOW(messages);
}

CASE(WarningsDoNotThrow) {
  int built = 0;
  for (int i = 0; i < 3; ++i) {
    TORCH_WARN_ONCE("once ", ++built);
  }
  SHOW(built);
  TRY(TORCH_WARN("careful: ", 1));
}

CASE(StrJoinsItsArguments) {
  SHOW(std::string(c10::str()));
  SHOW(c10::str("a", 1, 'c', 2.5, std::string("d"), true));
  SHOW(c10::str(Seq({2, 3}).sizes()));
  SHOW(c10::str(std::optional<int>(4), std::optional<int>()));
  SHOW(c10::Join(", ", std::vector<int>{1, 2, 3}));
}
