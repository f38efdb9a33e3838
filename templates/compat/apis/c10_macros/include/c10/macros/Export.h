#pragma once

#ifdef _WIN32
#define C10_EXPORT __declspec(dllexport)
#define C10_IMPORT __declspec(dllimport)
#define C10_HIDDEN
#define C10_API
#else
#define C10_EXPORT __attribute__((visibility("default")))
#define C10_IMPORT C10_EXPORT
#define C10_HIDDEN __attribute__((visibility("hidden")))
#define C10_API C10_EXPORT
#endif

#define TORCH_API C10_API
