#ifdef __HIPCC_RTC__
// HIP 7.2's fp4 and fp6 headers use these parts of C++'s library in their namespace, and hiprtc has none.
namespace fcbx::std {
template <class A, class B> struct is_same {
    static constexpr bool value = __is_same(A, B);
    constexpr operator bool() const {
        return value;
    }
};
template <bool first, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <class T, size_t n> struct array {
    T elements[n];
    constexpr T &operator[](size_t i) {
        return elements[i];
    }
    constexpr const T &operator[](size_t i) const {
        return elements[i];
    }
};
template <class T> struct numeric_limits {
    static constexpr T quiet_NaN() {
        return __builtin_nanf("");
    }
    static constexpr T infinity() {
        return __builtin_inff();
    }
};
constexpr float copysign(float size, float sign) {
    return __builtin_copysignf(size, sign);
}
} // namespace fcbx::std
#endif
