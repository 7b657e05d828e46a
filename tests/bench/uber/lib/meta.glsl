#ifndef META_GLSL
#define META_GLSL

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define CAT3(a, b, c) CAT(CAT(a, b), c)

#define IF_0(code)
#define IF_1(code) code
#define IF(condition) CAT(IF_, condition)

#define REPEAT_1(X) X(0)
#define REPEAT_2(X) REPEAT_1(X) X(1)
#define REPEAT_3(X) REPEAT_2(X) X(2)
#define REPEAT_4(X) REPEAT_3(X) X(3)
#define REPEAT_5(X) REPEAT_4(X) X(4)
#define REPEAT_6(X) REPEAT_5(X) X(5)
#define REPEAT_8(X) REPEAT_6(X) X(6) X(7)
#define REPEAT_9(X) REPEAT_8(X) X(8)
#define REPEAT_16(X) REPEAT_9(X) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define REPEAT(count, X) CAT(REPEAT_, count)(X)

#define VECTOR_TYPES(X) X(vec2) X(vec3) X(vec4)
#define FLOAT_TYPES(X) X(float) VECTOR_TYPES(X)
#define HAS_FLAG(bits, flag) (((bits) & (1u << CAT(FLAG_, flag))) != 0u)

#endif
