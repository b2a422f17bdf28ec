#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define uint8_t uchar
#define uint16_t ushort
#define uint32_t uint
#define uint64_t ulong
static inline void conform_copy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uchar *)to)[i] = ((const uchar *)from)[i];
}
#undef memcpy
#define memcpy conform_copy
