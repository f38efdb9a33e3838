#include <gtest/gtest.h>

#include <filesystem>

#include "src/file_manager.h"

#if USE_PADDLE_API
#include "paddle/fluid/platform/init_phi.h"
static const paddle::InitPhi init_phi;
#endif

paddle_api_test::ThreadSafeParam g_custom_param;

int main(int argc, char** argv) {
  g_custom_param.set(std::filesystem::path(argv[0]).filename() += ".txt");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
