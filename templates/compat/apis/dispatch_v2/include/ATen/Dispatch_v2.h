#pragma once

#include <ATen/Dispatch.h>

#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(X) X

#define AT_INTEGRAL_TYPES ::c10::kByte, ::c10::kChar, ::c10::kInt, ::c10::kLong, ::c10::kShort
#define AT_FLOATING_TYPES ::c10::kDouble, ::c10::kFloat
#define AT_COMPLEX_TYPES ::c10::kComplexDouble, ::c10::kComplexFloat
#define AT_FLOAT8_TYPES ::c10::kFloat8_e5m2, ::c10::kFloat8_e4m3fn
#define AT_BAREBONES_UNSIGNED_TYPES ::c10::kUInt16, ::c10::kUInt32, ::c10::kUInt64
#define AT_INTEGRAL_TYPES_V2 AT_INTEGRAL_TYPES, AT_BAREBONES_UNSIGNED_TYPES
#define AT_ALL_TYPES AT_INTEGRAL_TYPES, AT_FLOATING_TYPES
#define AT_ALL_TYPES_AND_COMPLEX AT_ALL_TYPES, AT_COMPLEX_TYPES

// The parentheses keep the commas of the body from splitting it.
#define AT_DISPATCH_V2(TYPE, NAME, BODY, ...) \
  AT_DISPATCH_SWITCH(TYPE, NAME, C10_CONCATENATE(_PD_CASES_, _PD_COUNT(__VA_ARGS__))((BODY), __VA_ARGS__))

#define _PD_COUNT(...) _PD_25TH(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define _PD_25TH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20, _21, _22, _23, _24, N, ...) N

#define _PD_CASES_1(F, T) AT_DISPATCH_CASE(T, F)
#define _PD_CASES_2(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_1(F, __VA_ARGS__)
#define _PD_CASES_3(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_2(F, __VA_ARGS__)
#define _PD_CASES_4(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_3(F, __VA_ARGS__)
#define _PD_CASES_5(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_4(F, __VA_ARGS__)
#define _PD_CASES_6(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_5(F, __VA_ARGS__)
#define _PD_CASES_7(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_6(F, __VA_ARGS__)
#define _PD_CASES_8(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_7(F, __VA_ARGS__)
#define _PD_CASES_9(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_8(F, __VA_ARGS__)
#define _PD_CASES_10(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_9(F, __VA_ARGS__)
#define _PD_CASES_11(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_10(F, __VA_ARGS__)
#define _PD_CASES_12(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_11(F, __VA_ARGS__)
#define _PD_CASES_13(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_12(F, __VA_ARGS__)
#define _PD_CASES_14(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_13(F, __VA_ARGS__)
#define _PD_CASES_15(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_14(F, __VA_ARGS__)
#define _PD_CASES_16(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_15(F, __VA_ARGS__)
#define _PD_CASES_17(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_16(F, __VA_ARGS__)
#define _PD_CASES_18(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_17(F, __VA_ARGS__)
#define _PD_CASES_19(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_18(F, __VA_ARGS__)
#define _PD_CASES_20(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_19(F, __VA_ARGS__)
#define _PD_CASES_21(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_20(F, __VA_ARGS__)
#define _PD_CASES_22(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_21(F, __VA_ARGS__)
#define _PD_CASES_23(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_22(F, __VA_ARGS__)
#define _PD_CASES_24(F, T, ...) _PD_CASES_1(F, T) _PD_CASES_23(F, __VA_ARGS__)
