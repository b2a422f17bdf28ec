// NVRTC and hiprtc have no C library. These stand in for the headers that plain C code for number formats
// includes.
#pragma once
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
// As libcu++ and HIP have them.
typedef long long int64_t;
typedef unsigned long long uint64_t;
#define UINT16_C(x) x
#define UINT32_C(x) x##u
#define UINT64_C(x) x##ull
#define INT32_C(x) x
#define INT64_C(x) x##ll
#define UINT16_MAX 0xffff
#define UINT32_MAX 0xffffffffu
#define UINT64_MAX 0xffffffffffffffffull
#define INT32_MAX 0x7fffffff
#define INT32_MIN (-INT32_MAX - 1)
