#pragma once

#if !BASE_HAS("torch/csrc/api/include/torch/torch.h")
#include <torch/all.h>

#ifdef TORCH_API_INCLUDE_EXTENSION_H
#include <torch/extension.h>
#endif
#endif
