#include <gtest/gtest.h>

#include "paddle/fluid/platform/init_phi.h"

int main(int argc, char** argv) {
  const paddle::InitPhi init;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
